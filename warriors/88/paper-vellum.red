;redcode-88
;name Vellum
;strategy Paper: copies itself backwards in a loop, starts the copy, and moves on.
;show source
;assert CORESIZE == 8000

stride  equ     1733

from    dat     #0, #0
start   mov     #to-from+1, from
copy    mov     <from, <to
        jmn     copy, from
        spl     @to
        sub     #stride, to
        jmz     start, from             ; a copy that has been damaged dies here
to      dat     #0, #3000
        end     start
