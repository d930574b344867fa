; Room for the strings and lists that grow.
;
; The heap lies between the data and the stack. A block starts with its size. In a free block the
; address of the next free one follows, in rising order. Any other is a string: its length, then its
; characters. Compiled code holds the address of the length. A string below the heap is a constant,
; and 0 is the empty one.

data heap_root                      ; at address 0: the empty string, and a free block of no size
    dw 0, heap_start

routine free_text(bx) -> bx
    cmp bx, heap_start
    jb .done
    dec bx
    dec bx
    mov si, heap_root
.seek:
    mov di, si
    mov si, [di+2]
    cmp si, bx
    jb .seek
    mov [bx+2], si
    mov [di+2], bx
    call .join
    mov si, bx
    mov bx, di
    call .join
.done:
    xor bx, bx
    ret
.join:                              ; the free block at BX takes in the one at SI, if they touch
    mov ax, bx
    add ax, [bx]
    cmp ax, si
    jne .apart
    mov ax, [si]
    add [bx], ax
    mov ax, [si+2]
    mov [bx+2], ax
.apart:
    ret

; Gives a string room for AX characters. Its own block is freed first, so it can grow in place.
routine move_text(bx, ax) -> bx
    add ax, 5
    and al, 0xFE
    push ax
    push word [bx]
    push bx
    call free_text
    pop si
    pop cx
    pop ax
    mov di, heap_root
.next:
    mov dx, di
    mov di, [di+2]
    cmp di, -1
    je out_of_memory
    cmp [di], ax
    jb .next
    lea bx, [di+2]
    push word [bx]
    mov [bx], cx
    cmp si, bx
    je .moved
    lea di, [bx+2]                  ; where the blocks overlap, the new one starts lower
    inc si
    inc si
    push ds
    pop es
    rep movsb
.moved:
    pop si
    mov cx, [bx-2]
    sub cx, ax
    cmp cx, 8
    jb .taken
    lea di, [bx-2]                  ; what is left over stays free
    mov [di], ax
    add di, ax
    mov [di], cx
    mov [di+2], si
    mov si, di
.taken:
    mov di, dx
    mov [di+2], si
    ret

; What is added must not be a piece of the string itself, unless there is room for it.
routine append_text(bx, si:cx) -> bx
    jcxz .done
    mov ax, [bx]
    add ax, cx
    js out_of_memory
    cmp bx, heap_start
    jb .move
    mov dx, [bx-2]
    sub dx, 4
    cmp ax, dx
    jbe .fits
.move:
    push si
    push cx
    mov dx, [bx]                    ; what has grown once will grow again
    shr dx, 1
    shr dx, 1
    shr dx, 1
    add ax, dx
    call move_text
    pop cx
    pop si
.fits:
    lea di, [bx+2]
    add di, [bx]
    add [bx], cx
    push ds
    pop es
    rep movsb
.done:
    ret

; Replaces a string, perhaps by a piece of itself.
routine store_text(bx, si:cx) -> bx
    cmp bx, heap_start
    jb .new
    test cx, cx
    jz free_text
    mov word [bx], 0
    call append_text
    mov ax, [bx]
    mov dx, [bx-2]
    shr dx, 1
    sub dx, ax
    cmp dx, 16
    jg move_text                    ; most of its block is idle
    ret
.new:
    xor bx, bx
    jmp append_text

; A list that grows has a segment of its own. Its header, at DI, has these words.
ITEMS equ 0                         ; the segment, or 0 before it has one
LENGTH equ 2
ROOM equ 4                          ; in items
SHIFT equ 6                         ; turns items into bytes
SUPPLIER equ 8                      ; one of the two routines below

; Adds AX items that are 0, before the last BX.
routine insert_items(di, ax, bx)
    mov dx, [di+LENGTH]
    add [di+LENGTH], ax
    push ax
    add ax, dx
    push bx
    call reserve_items
    pop bx
    pop ax
    mov cl, [di+SHIFT]
    shl ax, cl
    shl bx, cl
    shl dx, cl
    mov es, [di+ITEMS]
    mov si, dx
    dec si
    mov di, si
    add di, ax
    mov cx, bx
    push ds
    push es
    pop ds
    std
    rep movsb
    xchg ax, cx
    rep stosb
    cld
    pop ds
    ret

; Makes room for AX items, and a quarter more if there is the memory. Keeps DX and DI.
routine reserve_items(di, ax)
    cmp ax, [di+ROOM]
    jbe .done
    mov cl, 4
    sub cl, [di+SHIFT]
    shr ax, cl
    inc ax
    mov si, ax
    shr ax, 1
    shr ax, 1
    add ax, si
    push cx
    call word [di+SUPPLIER]
    pop cx
    shl bx, cl
    mov [di+ROOM], bx
.done:
    ret

; A supplier gives the list AX paragraphs, or else SI, and says how many in BX.
routine memory_from_dos
    xchg ax, bx
    cmp bh, 0x10
    jb .try
    mov bx, 0x0FFF                  ; a segment holds no more
.try:
    cmp bx, si
    jb out_of_memory
    push bx
    mov es, [di+ITEMS]
    mov ah, 0x4A
    cmp word [di+ITEMS], 1
    jb .elsewhere
    int 0x21
    jnc .done
    pop bx
    push bx
.elsewhere:
    mov ah, 0x48
    int 0x21
    jnc .found
    pop bx
    dec bx
    jmp .try
.found:
    call move_items
    jcxz .done
    mov es, cx
    mov ah, 0x49
    int 0x21
.done:
    pop bx
    ret

; For a list whose address the runtime takes. It lies in a string, which a sixth word points to.
routine memory_from_heap
    cmp ah, 0x0F
    jae out_of_memory
    push ax
    push dx
    push di
    inc ax                          ; a segment starts at a multiple of 16
    mov cl, 4
    shl ax, cl
    xor bx, bx
    call move_text
    pop di
    push word [di+10]
    mov [di+10], bx
    add bx, 17
    mov cl, 4
    shr bx, cl
    mov ax, ds
    add ax, bx
    call move_items
    pop bx
    push di
    call free_text
    pop di
    pop dx
    pop bx
    ret

; Moves a list to the segment AX, and gives the one that it leaves in CX.
routine move_items
    mov es, ax
    xchg ax, [di+ITEMS]
    mov bx, [di+ROOM]
    mov cl, [di+SHIFT]
    shl bx, cl
    mov cx, bx
    push di
    push ds
    mov ds, ax
    xor si, si
    xor di, di
    rep movsb
    pop ds
    pop di
    xchg ax, cx
    ret

; Frees the strings of a list from item DX on.
routine free_texts(di, dx)
    mov es, [di+ITEMS]
    mov cx, [di+LENGTH]
    sub cx, dx
    jbe .done
    shl dx, 1
.next:
    mov bx, dx
    mov bx, [es:bx]
    call free_text
    inc dx
    inc dx
    loop .next
.done:
    ret

routine out_of_memory
    mov dx, memory_message
    jmp fail

data memory_message
    db "Error: OUT OF MEMORY", 13, 10, "$"
