; Control flow and arithmetic.
; RUN CHECK with canonicalize widen tidy

; CHECK-LABEL: @uniform_loop_needs_no_mask(
; CHECK-NOT: x i1>
; CHECK: phi <4 x float>
; CHECK: fmul <4 x float>
; CHECK: icmp ult i32
; CHECK-NOT: x i1>
; CHECK: store <4 x float>
define void @uniform_loop_needs_no_mask(ptr addrspace(1) %p, i32 %n) {
entry:
  %x = call i64 @__weft_local_id_0()
  %address = getelementptr float, ptr addrspace(1) %p, i64 %x
  %start = load float, ptr addrspace(1) %address
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %value = phi float [ %start, %entry ], [ %square, %loop ]
  %square = fmul float %value, %value
  %next = add i32 %i, 1
  %more = icmp ult i32 %next, %n
  br i1 %more, label %loop, label %end
end:
  store float %square, ptr addrspace(1) %address
  ret void
}

; CHECK-LABEL: @divergent_loop_runs_until_the_last_lane_leaves(
; CHECK: [[LIVE:%.*]] = phi <4 x i1> [ splat (i1 true),
; CHECK: [[MORE:%.*]] = fcmp olt <4 x float>
; CHECK: [[STAY:%.*]] = select <4 x i1> [[LIVE]], <4 x i1> [[MORE]], <4 x i1> zeroinitializer
; CHECK: [[RESULT:%.*]] = select <4 x i1> {{.*}}, <4 x float>
; CHECK: call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> [[STAY]])
; CHECK: store <4 x float>
define void @divergent_loop_runs_until_the_last_lane_leaves(ptr addrspace(1) %p) {
entry:
  %x = call i64 @__weft_local_id_0()
  %address = getelementptr float, ptr addrspace(1) %p, i64 %x
  %start = load float, ptr addrspace(1) %address
  br label %loop
loop:
  %value = phi float [ %start, %entry ], [ %square, %loop ]
  %square = fmul float %value, %value
  %more = fcmp olt float %square, 100.0
  br i1 %more, label %loop, label %end
end:
  store float %square, ptr addrspace(1) %address
  ret void
}

; CHECK-LABEL: @inactive_lanes_get_a_safe_divisor(
; CHECK: [[MASK:%.*]] = icmp ne <4 x i64> [[D:%.*]], zeroinitializer
; CHECK: call i1 @llvm.vector.reduce.or.v4i1(<4 x i1> [[MASK]])
; CHECK: [[SAFE:%.*]] = select <4 x i1> [[MASK]], <4 x i64> [[D]], <4 x i64> splat (i64 1)
; CHECK: fdiv <4 x double>
; CHECK: udiv <4 x i64> {{.*}}, [[SAFE]]
define void @inactive_lanes_get_a_safe_divisor(ptr addrspace(1) %p) {
entry:
  %x = call i64 @__weft_local_id_0()
  %address = getelementptr i64, ptr addrspace(1) %p, i64 %x
  %divisor = load i64, ptr addrspace(1) %address
  %usable = icmp ne i64 %divisor, 0
  br i1 %usable, label %divide, label %end
divide:
  %quotient = udiv i64 100, %divisor
  br label %end
end:
  %result = phi i64 [ 0, %entry ], [ %quotient, %divide ]
  store i64 %result, ptr addrspace(1) %address
  ret void
}

; CHECK-LABEL: @one_atomic_for_the_gang(
; CHECK: [[SUM:%.*]] = call i64 @llvm.vector.reduce.add.v4i64(
; CHECK: atomicrmw add ptr addrspace(1) %p, i64 [[SUM]]
; CHECK-NOT: atomicrmw
define void @one_atomic_for_the_gang(ptr addrspace(1) %p) {
  %x = call i64 @__weft_local_id_0()
  atomicrmw add ptr addrspace(1) %p, i64 %x monotonic
  ret void
}

; CHECK-LABEL: @ballot(
; CHECK: [[BITS:%.*]] = bitcast <4 x i1> {{.*}} to i4
; CHECK: [[WORD:%.*]] = zext i4 [[BITS]] to i32
; CHECK: store i32 [[WORD]]
define void @ballot(ptr addrspace(1) %p, i64 %n) {
  %x = call i64 @__weft_local_id_0()
  %below = icmp ult i64 %x, %n
  %lanes = call i32 @__weft_ballot(i1 %below, i32 0)
  store i32 %lanes, ptr addrspace(1) %p
  ret void
}

; CHECK-LABEL: @estimate(
; CHECK: call <4 x float> @__weft_rsqrt_estimate_float4(
define void @estimate(ptr addrspace(1) %p) {
  %x = call i64 @__weft_local_id_0()
  %address = getelementptr float, ptr addrspace(1) %p, i64 %x
  %value = load float, ptr addrspace(1) %address
  %root = call float @__weft_rsqrt_estimate_float(float %value)
  store float %root, ptr addrspace(1) %address
  ret void
}

declare i64 @__weft_local_id_0() memory(none)
declare i32 @__weft_ballot(i1, i32) convergent
declare float @__weft_rsqrt_estimate_float(float) memory(none) speculatable
