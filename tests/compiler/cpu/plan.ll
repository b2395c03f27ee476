; The vector unit has 16 registers of 8 floats.
; RUN ROW with canonicalize plan --local 64x1x1
; RUN SQUARE with canonicalize plan --local 32x4x1
; RUN TALL with canonicalize plan --local 16x16x1
; RUN NARROW with canonicalize plan --local 4x8x1
; RUN SUB with canonicalize plan --local 6x6x1 --sub-group-size 4

; Without an inner loop, a gang is at most two registers wide.
; ROW: plan of stream: {{8|16}}x1.
; NARROW: plan of stream: 4x{{2|4}}.
; With sub-groups, a gang must have consecutive linear ids, whatever that costs.
; SUB: plan of stream: 4x1 flat.
define void @stream(ptr addrspace(1) %data) {
  %x = call i64 @__weft_local_id_0()
  %at = getelementptr float, ptr addrspace(1) %data, i64 %x
  %a = load float, ptr addrspace(1) %at
  %b = fmul float %a, %a
  %c = fadd float %b, %a
  %d = fmul float %c, %b
  %e = fadd float %d, %c
  store float %e, ptr addrspace(1) %at
  ret void
}

; A chain of dependent operations leaves the units idle, unless several registers are in flight.
; ROW: plan of chain: 32x1.
define void @chain(ptr addrspace(1) %data, i32 %rounds) {
entry:
  %x = call i64 @__weft_local_id_0()
  %at = getelementptr float, ptr addrspace(1) %data, i64 %x
  %first = load float, ptr addrspace(1) %at
  br label %loop
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %a = phi float [%first, %entry], [%c, %loop]
  %b = fmul float %a, %a
  %c = fadd float %b, 0.25
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %rounds
  br i1 %more, label %loop, label %end
end:
  store float %c, ptr addrspace(1) %at
  ret void
}

; The rows of a gang share what does not depend on y.
; SQUARE: plan of product: {{8x4|16x2}}.
define void @product(ptr addrspace(1) %a, ptr addrspace(1) %b, i64 %n) {
entry:
  %x = call i64 @__weft_local_id_0()
  %y = call i64 @__weft_local_id_1()
  %row = mul i64 %y, %n
  %left.row = getelementptr float, ptr addrspace(1) %a, i64 %row
  %right.column = getelementptr float, ptr addrspace(1) %b, i64 %x
  br label %loop
loop:
  %k = phi i64 [0, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%new, %loop]
  %left.at = getelementptr float, ptr addrspace(1) %left.row, i64 %k
  %down = mul i64 %k, %n
  %right.at = getelementptr float, ptr addrspace(1) %right.column, i64 %down
  %left = load float, ptr addrspace(1) %left.at
  %right = load float, ptr addrspace(1) %right.at
  %new = call float @llvm.fmuladd.f32(float %left, float %right, float %sum)
  %next = add i64 %k, 1
  %more = icmp slt i64 %next, %n
  br i1 %more, label %loop, label %end
end:
  %out = getelementptr float, ptr addrspace(1) %left.row, i64 %x
  store float %new, ptr addrspace(1) %out
  ret void
}

; A loop of loads with a trip count that varies between work-items is faster as scalar code.
; ROW: plan of own_rows: 1x1.
define void @own_rows(ptr addrspace(1) %starts, ptr addrspace(1) %left, ptr addrspace(1) %right) {
entry:
  %x = call i64 @__weft_local_id_0()
  %at = getelementptr i64, ptr addrspace(1) %starts, i64 %x
  %after = getelementptr i64, ptr addrspace(1) %at, i64 1
  %first = load i64, ptr addrspace(1) %at
  %last = load i64, ptr addrspace(1) %after
  br label %loop
loop:
  %k = phi i64 [%first, %entry], [%next, %loop]
  %sum = phi float [0.0, %entry], [%new, %loop]
  %left.at = getelementptr float, ptr addrspace(1) %left, i64 %k
  %right.at = getelementptr float, ptr addrspace(1) %right, i64 %k
  %l = load float, ptr addrspace(1) %left.at
  %r = load float, ptr addrspace(1) %right.at
  %new = call float @llvm.fmuladd.f32(float %l, float %r, float %sum)
  %next = add i64 %k, 1
  %more = icmp slt i64 %next, %last
  br i1 %more, label %loop, label %end
end:
  store float %new, ptr addrspace(1) %at
  ret void
}

; Dimension 0 is the row index. Lanes can lie along dimension 1 only if the local size there is large enough.
; ROW-NOT: by_columns is better
; TALL: by_columns is better along 1.
define void @by_columns(ptr addrspace(1) %data, i64 %pitch) {
  %x = call i64 @__weft_local_id_0()
  %y = call i64 @__weft_local_id_1()
  %row = mul i64 %x, %pitch
  %index = add i64 %row, %y
  %at = getelementptr float, ptr addrspace(1) %data, i64 %index
  %value = load float, ptr addrspace(1) %at
  %twice = fadd float %value, %value
  store float %twice, ptr addrspace(1) %at
  ret void
}

declare i64 @__weft_local_id_0()
declare i64 @__weft_local_id_1()
