; Doubles, rounded to the nearest and ties to even. Each is passed by address, and the last
; argument says where the result goes, which may be over an operand.
;
; An unpacked number is DX:CX:BX:AX / 2**60 * 2**(BP - BIAS). It is normal if bit 60 is its
; highest. AL then holds the bits to be rounded off, and bit 0 is sticky: it stands for any below.
;
; No operation makes a signalling NaN, so the top word is enough to tell a NaN.

BIAS equ 1023
INFINITE equ 0x7FF0

data float_held                     ; a second unpacked number
    resw 4
held_exponent: resw 1
held_kind: resw 1
float_sign: resw 1

routine float_copy(si, di)
    push ds
    pop es
    movsw
    movsw
    movsw
    movsw
    ret

routine float_negative(si, di)
    call float_copy
    xor byte [di-1], 0x80
    ret

routine float_abs(si, di)
    call float_copy
    and byte [di-1], 0x7F
    ret

; Unpacks the number at SI and makes it normal. The zero flag is set if it is zero.
routine float_unpack
    mov bp, [si+6]
    mov cl, 4
    shr bp, cl
    mov al, 0
    mov ah, [si]
    mov bx, [si+1]
    mov cx, [si+3]
    mov dx, [si+5]
    and dh, 0x0F
    and bp, 0x7FF
    jz .subnormal
    or dh, 0x10
    ret
.subnormal:
    inc bp
    jmp float_normalise

; The zero flag is set if it is zero.
routine float_normalise
    cmp dh, 0x10
    jb .small
.large:
    cmp dh, 0x20
    jb .done
    inc bp
    shr dx, 1
    rcr cx, 1
    rcr bx, 1
    rcr ax, 1
    jnc .large
    or al, 1
    jmp .large
.small:
    cmp dx, 0x20
    jae .bit
    test dx, dx
    jnz .byte
    mov dx, cx
    or dx, bx
    or dx, ax
    jz .done
    mov dx, cx
    mov cx, bx
    xchg ax, bx
    xor ax, ax
    sub bp, 16
    jmp float_normalise
.byte:
    mov dh, dl
    mov dl, ch
    mov ch, cl
    mov cl, bh
    mov bh, bl
    mov bl, ah
    mov ah, al
    mov al, 0
    sub bp, 8
    jmp float_normalise
.bit:
    dec bp
    shl ax, 1
    rcl bx, 1
    rcl cx, 1
    rcl dx, 1
    test dh, 0x10
    jz .bit
.done:
    ret

; Shifts the mantissa right by DI bits.
routine float_shift
    cmp di, 16
    jb .byte
    cmp di, 64
    jb .word
    or ax, bx                       ; only the sticky bit will be left
    or ax, cx
    or ax, dx
    xor bx, bx
    xor cx, cx
    xor dx, dx
    mov di, 16
.word:
    sub di, 16
    neg ax
    xchg ax, bx
    mov bx, cx
    mov cx, dx
    mov dx, 0
    jnc float_shift
    or al, 1
    jmp float_shift
.byte:
    test di, 8
    jz .bits
    neg al
    mov al, ah
    mov ah, bl
    mov bl, bh
    mov bh, cl
    mov cl, ch
    mov ch, dl
    mov dl, dh
    mov dh, 0
    jnc .bits
    or al, 1
.bits:
    and di, 7
    jz .done
.bit:
    shr dx, 1
    rcr cx, 1
    rcr bx, 1
    rcr ax, 1
    jnc .counted
    or al, 1
.counted:
    dec di
    jnz .bit
.done:
    ret

; The ways to end an operation. Each is jumped to, with the result's address pushed and its sign
; in the top bit of SI.
routine float_pack
    call float_normalise
    jz float_zero
    dec bp                          ; the leading bit will add one back
    js .subnormal
    cmp bp, 2046
    jae float_infinity
.round:
    ror ah, 1
    rol ah, 1                       ; carries if it is odd
    adc ax, 0x7F
    adc bx, 0
    adc cx, 0
    adc dx, 0                       ; a carry from here runs on into the exponent, as it should
.store:
    pop di
    mov [di], ah
    mov [di+1], bx
    mov [di+3], cx
    mov [di+5], dl
    mov cl, 4
    shl bp, cl
    mov al, dh
    cbw
    add ax, bp
    and si, 0x8000
    or ax, si
    mov [di+6], ax
    ret
.subnormal:
    mov di, bp
    neg di
    call float_shift
    xor bp, bp
    jmp .round
float_of_kind:                      ; DI is from float_classify, and not 0
    cmp di, 2
    je float_infinity
    ja float_nan
float_zero:
    xor dx, dx
    xor bp, bp
    jmp .clear
float_nan:
    mov dx, 0x0800
    jmp .not_finite
float_infinity:
    xor dx, dx
.not_finite:
    mov bp, 0x7FF
.clear:
    xor ax, ax
    xor bx, bx
    xor cx, cx
    jmp .store

routine float_subtract(si, di, bx)
    mov bp, 0x8000
    jmp float_combine

routine float_add(si, di, bx)
    xor bp, bp
float_combine:
    push bx
    mov ax, [si+6]
    xor bp, [di+6]
    mov bx, ax
    mov dx, bp
    and bh, 0x7F
    and dh, 0x7F
    cmp bx, dx
    jbe .ordered
    xchg si, di
    xchg ax, bp
    mov dx, bx
.ordered:                           ; the larger, going by its top word, is at DI with sign BP
    xor ax, bp
    cmp dx, INFINITE
    jae .not_finite
    push bp
    push ax
    push di
    mov cl, 4
    shr dx, cl
    mov di, dx
    call float_unpack
    cmp di, 1
    adc di, 0                       ; a subnormal has the scale of exponent 1
    sub di, bp
    add bp, di
    call float_shift
    pop si
    mov di, [si+5]
    and di, 0x0FFF
    test word [si+6], INFINITE
    jz .aligned
    or di, 0x1000
.aligned:
    pop word [float_sign]
    test byte [float_sign+1], 0x80
    jnz .opposite
    add ah, [si]
    adc bx, [si+1]
    adc cx, [si+3]
    adc dx, di
    pop si
    jmp float_pack
.opposite:                          ; adding the complement carries, unless the order was wrong
    not dx
    not cx
    not bx
    not ax
    add al, 1
    adc ah, [si]
    adc bx, [si+1]
    adc cx, [si+3]
    adc dx, di
    pop si
    jnc .overtaken
    test dx, dx
    jnz float_pack
    jmp .cancelled
.overtaken:
    not si
    not dx
    not cx
    not bx
    neg ax
    cmc
    adc bx, 0
    adc cx, 0
    adc dx, 0
.cancelled:
    call float_normalise
    jnz float_pack
    xor si, si                      ; x - x is +0
    jmp float_zero
.not_finite:
    mov si, bp
    ja float_nan
    cmp ax, 0x8000
    je float_nan                    ; inf - inf
    jmp float_infinity

; Unpacks, and gives the kind in DI: 1 for zero, 2 for an infinity, 3 for NaN, and otherwise 0.
; The kind of a product is the OR of its factors' kinds.
routine float_classify
    call float_unpack
    mov di, 1
    jz .done
    dec di
    cmp bp, 0x7FF
    jne .done
    cmp dh, 0x11
    mov di, 3
    sbb di, 0
.done:
    ret

; Classifies and holds the number at DI, and then classifies the one at SI.
routine float_operands
    mov ax, [si+6]
    xor ax, [di+6]
    mov [float_sign], ax
    push si
    mov si, di
    call float_classify
    mov [float_held], ax
    mov [float_held+2], bx
    mov [float_held+4], cx
    mov [float_held+6], dx
    mov [held_exponent], bp
    mov [held_kind], di
    pop si
    jmp float_classify

routine float_multiply(si, di, bx)
    push bx
    call float_operands
    mov si, [float_sign]
    or di, [held_kind]
    jnz float_of_kind
    add bp, [held_exponent]
    push bp
    push dx
    push cx
    push bx
    xchg ax, bp
    xor bx, bx
    xor cx, cx
    xor si, si
    call .row
    pop bp
    call .row
    pop bp
    call .row
    pop bp
    call .row
    xchg ax, bx
    mov bx, cx
    mov cx, si
    mov dx, di
    pop bp
    sub bp, BIAS - 4
    mov si, [float_sign]
    cmp word [held_kind], 0
    je float_pack
    or al, 1
    jmp float_pack
.row:                               ; DI:SI:CX:BX gains BP times the held number, and drops a word
    test bp, bp
    jz .drop
    mov ax, [float_held]
    mul bp
    add ax, bx
    adc dx, 0
    or [held_kind], ax              ; it was 0, and now gathers the dropped words
    mov bx, dx
    mov ax, [float_held+2]
    mul bp
    add bx, ax
    adc dx, 0
    add bx, cx
    adc dx, 0
    mov cx, dx
    mov ax, [float_held+4]
    mul bp
    add cx, ax
    adc dx, 0
    add cx, si
    adc dx, 0
    mov si, dx
    mov ax, [float_held+6]
    mul bp
    add si, ax
    adc dx, 0
    add si, di
    adc dx, 0
    mov di, dx
    ret
.drop:
    or [held_kind], bx
    mov bx, cx
    mov cx, si
    mov si, di
    xor di, di
    ret

; Long division, a word at a time.
routine float_divide(si, di, bx)
    push bx
    call float_operands
    mov si, [held_kind]
    test si, si
    jpe .inverted
    xor si, 3                       ; zero and infinity change places
.inverted:
    or di, si
    mov si, [float_sign]
    jnz float_of_kind
    sub bp, [held_exponent]
    push bp
.raise:                             ; with the divisor's top bit set, a guess is at most 2 too high
    shl word [float_held], 1
    rcl word [float_held+2], 1
    rcl word [float_held+4], 1
    rcl word [float_held+6], 1
    test byte [float_held+7], 0x80
    jz .raise
    mov di, dx
    mov si, cx
    mov cx, bx
    xchg ax, bx
    call .digit
    push bp
    call .digit
    push bp
    call .digit
    push bp
    call .digit
    xchg ax, bp
    or di, si
    or di, cx
    or di, bx
    jz .exact
    or al, 1
.exact:
    pop bx
    pop cx
    pop dx
    pop bp
    add bp, BIAS - 1
    mov si, [float_sign]
    jmp float_pack
.digit:                             ; divides DI:SI:CX:BX:0, for BP and a remainder in DI:SI:CX:BX
    cmp di, [float_held+6]
    jae .too_large
    mov dx, di
    xchg ax, si
    div word [float_held+6]
    xchg ax, bp
    mov di, dx
    mov si, cx
    mov cx, bx
    mov ax, [float_held]
    mul bp
    neg ax
    adc dx, 0
    xchg ax, bx
    push dx
    mov ax, [float_held+2]
    mul bp
    sub cx, ax
    adc dx, 0
    pop ax
    sub cx, ax
    adc dx, 0
    push dx
    mov ax, [float_held+4]
    mul bp
    sub si, ax
    adc dx, 0
    pop ax
    sub si, ax
    adc dx, 0
    sub di, dx
    jc .put_back
    ret
.too_large:                         ; DIV would fault, so guess 65536
    xor bp, bp
    sub bx, [float_held]
    sbb cx, [float_held+2]
    sbb si, [float_held+4]
    mov di, si
    mov si, cx
    mov cx, bx
    xor bx, bx
.put_back:
    dec bp
    add bx, [float_held]
    adc cx, [float_held+2]
    adc si, [float_held+4]
    adc di, [float_held+6]
    jnc .put_back
    ret

; Takes the held mantissa from the other if it fits, and otherwise sets the carry flag.
routine float_reduce
    cmp dx, [float_held+6]
    jb .done
    sub ax, [float_held]
    sbb bx, [float_held+2]
    sbb cx, [float_held+4]
    sbb dx, [float_held+6]
    jnc .done
    add ax, [float_held]
    adc bx, [float_held+2]
    adc cx, [float_held+4]
    adc dx, [float_held+6]
.done:
    ret

routine float_remainder(si, di, bx)
    push bx
    call float_operands
    mov si, [si+6]
    cmp di, 2
    jae float_nan
    test byte [held_kind], 1
    jnz float_nan
.next:
    cmp bp, [held_exponent]
    jl float_pack
    call float_reduce
    call float_double
    dec bp
    jmp .next

routine float_double
    shl ax, 1
    rcl bx, 1
    rcl cx, 1
    rcl dx, 1
    ret

routine float_clear_held
    mov si, float_held
    xor di, di
    mov [si], di
    mov [si+2], di
    mov [si+4], di
    mov [si+6], di
    ret

; Ends an operation whose result is positive, held, and inexact unless AX is 0.
routine float_pack_held
    neg ax
    sbb ax, ax
    neg ax
    mov si, float_held
    or ax, [si]
    mov bx, [si+2]
    mov cx, [si+4]
    mov dx, [si+6]
    xor si, si
    jmp float_pack

; A bit at a time. Twice the root so far is held, and the bit on trial is BP in the word at SI.
routine float_sqrt(si, di)
    push di
    call float_classify
    mov si, [si+6]
    test di, di
    jnz float_of_kind
    add bp, BIAS - 2
    sar bp, 1
    jnc .even
    call float_double
.even:
    push bp
    call float_clear_held
    add si, 6
    mov bp, 0x1000
    mov di, 54
.try:
    or [si], bp
    call float_reduce
    jc .too_much
    add [si], bp
    adc word [si+2], 0
    jmp .tried
.too_much:
    xor [si], bp
.tried:
    call float_double
    ror bp, 1
    jnc .same_word
    dec si
    dec si
.same_word:
    dec di
    jnz .try
    or ax, bx
    or ax, cx
    or ax, dx
    pop bp
    jmp float_pack_held

routine float_order(si, di) -> ax
    mov ax, [si+6]
    mov dx, [di+6]
    mov bx, ax
    mov cx, dx
    and bh, 0x7F
    and ch, 0x7F
    cmp bx, INFINITE
    ja .unordered
    cmp cx, INFINITE
    ja .unordered
    xor dx, ax
    js .opposite
    cmp bx, cx
    mov bx, 6
.compared:
    jne .different
    sub bx, 2
    jb .equal
    mov dx, [bx+si]
    cmp dx, [bx+di]
    jmp .compared
.opposite:
    or cx, bx
    mov bx, 4
.gather:
    or cx, [bx+si]
    or cx, [bx+di]
    jnz .by_sign
    sub bx, 2
    jnb .gather
.equal:
    mov ax, 1
    ret
.different:
    sbb dx, dx
    xor ax, dx
.by_sign:                           ; AX is negative if the left is less
    cwd
    inc dx
    shl dx, 1
    xchg ax, dx
    ret
.unordered:
    mov ax, 3
    ret

routine float_of(dx:ax, di)
    push di
    mov si, dx
    test dx, dx
    jns .positive
    neg dx
    neg ax
    sbb dx, 0
.positive:
    xchg ax, cx
    xor ax, ax
    xor bx, bx
    mov bp, BIAS + 28
    jmp float_pack

routine float_truncate(si) -> dx:ax, cx
    call float_unpack
    cmp bp, BIAS + 31
    jg .too_large
    mov di, BIAS + 44
    sub di, bp
    call float_shift
    xchg ax, bx
    mov dx, cx
    test byte [si+7], 0x80
    jz .done
    sub ax, 1
    sbb dx, 0
    jc .invert
    mov cx, dx                      ; a negative number may be one larger
.invert:
    not ax
    not dx
.done:
    shl cx, 1
    sbb cx, cx
    inc cx
    ret
.too_large:
    mov ax, [si+6]
    shl ax, 1
    cmp ax, INFINITE << 1
    mov dx, not_a_number_message
    ja fail
    xor cx, cx
    ret

data not_a_number_message
    db "ValueError: NOT A NUMBER", 13, 10, "$"

routine float_nearest(si, di)
    mov al, 0x7F
    jmp float_cut

routine float_floor(si, di)
    mov al, [si+7]
    cbw
    mov al, ah
float_cut:                          ; adds AL 256ths to the size, and drops the fraction
    mov bx, [si+6]
    shl bx, 1
    cmp bx, BIAS + 52 << 5
    jae float_copy
    push di
    mov ah, 0
    push ax
    call float_unpack
    mov si, [si+6]
    mov di, BIAS + 52
    sub di, bp
    call float_shift
    pop di
    cmp di, 0x7F
    jne .add
    test ah, 1
    jz .add
    inc di                          ; an odd number goes up from a half
.add:
    add ax, di
    adc bx, 0
    adc cx, 0
    adc dx, 0
    mov al, 0
    mov bp, BIAS + 52
    jmp float_pack
