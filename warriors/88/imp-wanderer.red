;redcode-88
;name Wanderer
;strategy Imp: copies itself one cell ahead, and steps onto the copy.
;show source
;assert CORESIZE == 8000

imp     mov     0, 1
        end     imp
