;redcode-nano
;name Stamp
;strategy Paper: two processes copy two cells, again and again.
;show source
;assert CORESIZE == 80

hop     equ     23

start   spl     1, <40
front   spl     @0, hop
        mov.i   }front, >front
        mov.i   <-17, {31
        djn.f   front, <-9
        end     start
