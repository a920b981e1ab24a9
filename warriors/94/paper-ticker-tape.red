;redcode-94nop
;name Ticker Tape
;strategy Paper: four cells long, so it spreads before it can be found.
;show source
;assert CORESIZE == 8000
;tune hop 1..7999
;tune skip 1..7999

hop     equ     1888
skip    equ     4329

start   spl     1
        spl     1
front   spl     @0, hop
        mov.i   }front, >front
        mov.i   {front, <back
back    djn.f   @0, skip
        end     start
