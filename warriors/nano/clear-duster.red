;redcode-nano
;name Duster
;strategy Clear: wipes the core with the empty cell after it.
;show source
;assert CORESIZE == 80

gate    spl     #0, 20
wipe    mov.i   3, >gate
        mov.i   2, >gate
        djn.f   wipe, <-12
        end     gate
