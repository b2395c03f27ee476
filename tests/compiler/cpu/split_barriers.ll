; RUN CHECK with canonicalize split_barriers

; CHECK: kinds_of_values runs in lockstep
; CHECK: after_a_return does not run in lockstep

; CHECK-LABEL: @kinds_of_values(
; CHECK-DAG: %own.saved = alloca i32, align 4{{$}}
; CHECK-DAG: %common.saved = alloca i32, align 4, !weft.shared
; CHECK: switch i32 {{.*}}, label %body [
; CHECK-NEXT: i32 1, label %region1
; CHECK: store i32 %own, ptr %own.saved
; CHECK: region1:
; CHECK-NOT: @__weft_barrier
; CHECK: call i64 @__weft_local_id_0()
; CHECK: getelementptr i32, ptr addrspace(1) %p
; CHECK: %next = phi i32 [ 1, %body ], [ -1, %{{.*}} ]
; CHECK-NEXT: call void @__weft_suspend(i32 %next)
define void @kinds_of_values(ptr addrspace(1) %p) {
  %x = call i64 @__weft_local_id_0()
  %address = getelementptr i32, ptr addrspace(1) %p, i64 %x
  %own = load i32, ptr addrspace(1) %address
  %common = load i32, ptr addrspace(1) %p
  call void @__weft_barrier(i32 1, i32 1)
  %sum = add i32 %own, %common
  store i32 %sum, ptr addrspace(1) %address
  ret void
}

; CHECK-LABEL: @after_a_return(
; CHECK: %common.saved = alloca i32, align 4{{$}}
define void @after_a_return(ptr addrspace(1) %p) {
  %x = call i64 @__weft_local_id_0()
  %first = icmp eq i64 %x, 0
  br i1 %first, label %end, label %work
work:
  %common = load i32, ptr addrspace(1) %p
  call void @__weft_barrier(i32 1, i32 1)
  store i32 %common, ptr addrspace(1) %p
  br label %end
end:
  ret void
}

; A load of local memory is not shared between gangs: later gangs would see what the first work-item stored.
; CHECK-LABEL: @speculated_load(
; CHECK: %old.saved = alloca i32, align 4{{$}}
define void @speculated_load(ptr addrspace(3) %p) {
  %old = load i32, ptr addrspace(3) %p
  %x = call i64 @__weft_local_id_0()
  %first = icmp eq i64 %x, 0
  br i1 %first, label %write, label %wait
write:
  store i32 7, ptr addrspace(3) %p
  br label %wait
wait:
  call void @__weft_barrier(i32 1, i32 1)
  %kept = select i1 %first, i32 %old, i32 0
  %own = getelementptr i32, ptr addrspace(3) %p, i64 %x
  store i32 %kept, ptr addrspace(3) %own
  ret void
}

declare i64 @__weft_local_id_0() memory(none)
declare void @__weft_barrier(i32, i32)
