; RUN CHECK with arguments_worth_knowing

; CHECK: worth knowing in item: side rounds.
define void @item(ptr addrspace(1) %out, i32 %guard, i32 %side, i32 %rounds, i32 %seed) {
entry:
  %wide = call i64 @__weft_local_id_0()
  %id = trunc i64 %wide to i32
  %inside = icmp slt i32 %id, %guard
  %last = shl i32 %rounds, 1
  br i1 %inside, label %loop, label %end
loop:
  %i = phi i32 [0, %entry], [%next, %loop]
  %sum = add i32 %i, %seed
  %row = udiv i32 %sum, %side
  store i32 %row, ptr addrspace(1) %out
  %next = add i32 %i, 1
  %more = icmp slt i32 %next, %last
  br i1 %more, label %loop, label %end
end:
  ret void
}

declare i64 @__weft_local_id_0()
