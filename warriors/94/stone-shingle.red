;redcode-94nop
;name Shingle
;strategy Stone and imp: the stone wins against scanners, the spiral ties with paper.
;show source
;assert CORESIZE == 8000

step    equ     3315                    ; a multiple of 5
trail   equ     -400
ring    equ     2667

top     spl     #0, 0
throw   mov.i   bomb, bomb
        add.ab  #step, throw
        djn.f   throw, <trail
bomb    dat     >-1, >1

start   mov.i   imp, imp+2000           ; far from the stone, so that one hit cannot take both
        spl     top
        spl     1
        spl     1
        spl     2
launch  jmp     imp+2000
        add.a   #ring, launch
        dat     0, 0
imp     mov.i   #0, ring
        end     start
