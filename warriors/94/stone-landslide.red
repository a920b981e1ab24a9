;redcode-94nop
;name Landslide
;strategy Stone: many processes throw bombs, and a trail of decrements spoils scanners.
;show source
;assert CORESIZE == 8000

step    equ     2365                    ; a multiple of 5
trail   equ     -300

top     spl     #0, 0
throw   mov.i   bomb, bomb
        add.ab  #step, throw
        djn.f   throw, <trail
bomb    dat     >-1, >1
        end     top
