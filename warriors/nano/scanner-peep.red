;redcode-nano
;name Peep
;strategy Scanner: looks for a cell that is not empty, and bombs backwards from there.
;show source
;assert CORESIZE == 80

step    equ     -7

look    add.ab  #step, eye
eye     jmz.f   look, 60
wipe    mov.i   3, <eye
        djn.b   wipe, #9
        jmp     look
        end     eye
