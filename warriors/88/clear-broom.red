;redcode-88
;name Broom
;strategy Clear: sweeps DATs backwards through the core.
;show source
;assert CORESIZE == 8000

gate    dat     #0, #-20
        dat     #0, #0
top     spl     0, <gate
wipe    mov     bomb, <gate
        jmp     wipe, <gate
bomb    dat     #0, #-1
        end     top
