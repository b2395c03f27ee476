; RUN CHECK with canonicalize version_guards
; RUN WIDE with canonicalize version_guards widen tidy

; CHECK-LABEL: @bounds_check(
; CHECK: [[AGREE:%.*]] = call i1 @__weft_agree(i1 %inside)
; CHECK: br i1 [[AGREE]], label %disagree.unmasked, label %disagree
; CHECK: br i1 %inside, label %work, label %end
; CHECK: [[AGREED:%.*]] = call i1 @__weft_agreed(i1 %inside)
; CHECK: br i1 [[AGREED]], label %work.unmasked, label %end
; WIDE-LABEL: @bounds_check(
; WIDE-DAG: = load <4 x i32>
; WIDE-DAG: @llvm.masked.load
define void @bounds_check(ptr addrspace(1) %p, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %work, label %end
work:
  %address = getelementptr i32, ptr addrspace(1) %p, i64 %x
  %value = load i32, ptr addrspace(1) %address
  %twice = add i32 %value, %value
  store i32 %twice, ptr addrspace(1) %address
  br label %end
end:
  ret void
}

; CHECK-LABEL: @barrier_is_not_copied(
; CHECK-NOT: agree
; CHECK: ret void
; WIDE-LABEL: @barrier_is_not_copied(
define void @barrier_is_not_copied(i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %inside = icmp ult i64 %x, %n
  br i1 %inside, label %work, label %end
work:
  call void @__weft_barrier(i32 1, i32 1)
  br label %end
end:
  ret void
}

declare i64 @__weft_local_id_0() memory(none)
declare void @__weft_barrier(i32, i32)
