;redcode-tiny
;name Cobble
;strategy Stone: drops a DAT on every fourth cell, and steps over itself.
;show source
;assert CORESIZE == 800

step    equ     284                     ; a multiple of 4

aim     add.ab  #step, throw
throw   mov.i   bomb, bomb
        jmp     aim, <-40
bomb    dat     >-1, >1
        end     aim
