;redcode-tiny
;name Confetti
;strategy Paper: four cells long, so it spreads before it can be found.
;show source
;assert CORESIZE == 800
;tune hop 1..799
;tune skip 1..799

hop     equ     188
skip    equ     429

start   spl     1
        spl     1
front   spl     @0, hop
        mov.i   }front, >front
        mov.i   {front, <back
back    djn.f   @0, skip
        end     start
