;redcode-nano
;name Mite
;strategy Imp: copies itself one cell ahead, and steps onto the copy.
;show source
;assert CORESIZE == 80

imp     mov.i   #0, 1
        end     imp
