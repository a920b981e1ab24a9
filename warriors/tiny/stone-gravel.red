;redcode-tiny
;name Gravel
;strategy Stone and imp: the stone wins against scanners, the spiral ties with paper.
;show source
;assert CORESIZE == 800

step    equ     235                     ; a multiple of 5
trail   equ     -90
ring    equ     267

top     spl     #0, 0
throw   mov.i   bomb, bomb
        add.ab  #step, throw
        djn.f   throw, <trail
bomb    dat     >-1, >1

start   mov.i   imp, imp+200            ; far from the stone, so that one hit cannot take both
        spl     top
        spl     1
        spl     1
        spl     2
launch  jmp     imp+200
        add.a   #ring, launch
        dat     0, 0
imp     mov.i   #0, ring
        end     start
