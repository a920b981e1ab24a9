;redcode-94nop
;name Snowplough
;strategy Clear: wipes the core from end to end with DATs, behind a gate that stops imps.
;show source
;assert CORESIZE == 8000

first   equ     200

gate    dat     0, first
        dat     0, 0
bomb    dat     -1, last-gate+1         ; landing on the gate, it sends the next lap past the code
        dat     0, 0
top     spl     #0, 0
wipe    mov.i   bomb, >gate
last    djn.f   wipe, >gate
        end     top
