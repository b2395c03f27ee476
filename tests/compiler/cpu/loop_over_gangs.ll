; RUN KNOWN with canonicalize loop_over_gangs --local 16x1x1
; RUN ANY with canonicalize loop_over_gangs

; Each region has its own loop over the four gangs, and each gang its own copy of what crosses the barrier.
; KNOWN-LABEL: @lockstep(
; KNOWN: [[COPIES:%own.saved.*]] = alloca [4 x i8], i64 4
; KNOWN: %x.index = phi i64
; KNOWN: mul nuw nsw i64 %x.index, 4
; KNOWN: getelementptr inbounds [4 x i8], ptr [[COPIES]]
; KNOWN: icmp ult i64 {{.*}}, 4
; KNOWN: %x.index{{[0-9]+}} = phi i64
; KNOWN: getelementptr inbounds [4 x i8], ptr [[COPIES]]
; KNOWN-NOT: @__weft_
; ANY-LABEL: @lockstep(
; ANY: call i64 @__weft_local_size_0()
; ANY: alloca [4 x i8], i64 %gangs
define void @lockstep(ptr addrspace(1) %p) {
  %id = call i64 @__weft_local_id_0()
  %address = getelementptr i32, ptr addrspace(1) %p, i64 %id
  %own = load i32, ptr addrspace(1) %address
  call void @__weft_barrier(i32 1, i32 1)
  store i32 %own, ptr addrspace(1) %p
  ret void
}

; KNOWN-LABEL: @yields(
; KNOWN: %resume_points = alloca i32, i64 4
; KNOWN: round:
; KNOWN: switch i32
; KNOWN: br i1 {{.*}}, label %done, label %round
define void @yields() {
  call void @__weft_yield()
  ret void
}

declare i64 @__weft_local_id_0() memory(none)
declare void @__weft_barrier(i32, i32)
declare void @__weft_yield()
