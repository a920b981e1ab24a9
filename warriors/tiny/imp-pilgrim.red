;redcode-tiny
;name Pilgrim
;strategy Imp: copies itself one cell ahead, and steps onto the copy.
;show source
;assert CORESIZE == 800

imp     mov.i   #0, 1
        end     imp
