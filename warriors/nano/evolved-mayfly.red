;redcode-nano
;name Mayfly
;strategy Evolved by `corehill evolve` from random code, for score.
;show source
;assert CORESIZE == 80

       ORG      START
START  SPL.I  #    -9, >    11
       MOV.I  {   -22, >    -1
       MOV.I  >    -2, {   -23
       MOV.I  >    -7, {     0
       DJN.I  $    -1, {   -36
