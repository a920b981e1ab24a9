;redcode-88
;name Flint
;strategy Stone: drops a DAT on every fourth cell, and steps over itself.
;show source
;assert CORESIZE == 8000

step    equ     2924                    ; a multiple of 4

aim     add     #step, throw
throw   mov     bomb, bomb
        jmp     aim, <-200
bomb    dat     <-1, <1
        end     aim
