;redcode
;name Duck
;assert 1
jmp 0
