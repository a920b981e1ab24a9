;redcode-94nop
;name Long Procession
;strategy Imp spiral: eight processes walk three trails, each laying the next one's path.
;show source
;assert CORESIZE == 8000

step    equ     2667                    ; three steps make one lap and one cell

start   spl     1
        spl     1
        spl     1
        spl     2
launch  jmp     imp
        add.a   #step, launch
        dat     0, 0
imp     mov.i   #0, step
        end     start
