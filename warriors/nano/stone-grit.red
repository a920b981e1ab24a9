;redcode-nano
;name Grit
;strategy Stone: bombs every fifth cell, and decrements others as it goes.
;show source
;assert CORESIZE == 80

step    equ     35

top     spl     #0, <30
throw   mov.i   bomb, bomb
        add.ab  #step, throw
        djn.f   throw, <-20
bomb    dat     >-1, >1
        end     top
