;redcode-tiny
;name Lookout
;strategy Scanner: stuns whatever it sees with a run of SPLs, and in the end turns the SPL into a DAT.
;show source
;assert CORESIZE == 800
;tune step 1..799
;tune rounds 2..40

step    equ     124
rounds  equ     12

eye     dat     0, step                 ; where it looks
brush   dat     0, 0                    ; where it writes
        dat     0, 0
paint   mov.i   stun, >brush
        mov.i   stun, >brush
        jmn.f   paint, >brush
look    add.ab  #step, eye
start   jmz.f   look, @eye
        mov.b   eye, brush
        sub.ab  #2, brush
        slt.ab  #stun-eye+2, eye        ; never paint over itself
        djn     look, #rounds
        jmn.b   paint, -1
        mov.i   kill, stun
        jmp     look
kill    dat     1, 1
stun    spl     #1, 1
        end     start
