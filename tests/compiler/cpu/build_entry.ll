; RUN CHECK with build_entry

; CHECK: scratch: 128 + 16 per gang
; CHECK: define void @range(ptr [[LAUNCH:%[0-9]]], ptr addrspace(3) [[LOCAL:%[0-9]]], ptr [[SCRATCH:%[0-9]]], i64 %3, i64 %4)
; CHECK: [[TILE:%.*]] = getelementptr i8, ptr addrspace(3) [[LOCAL]], i64
; CHECK: [[FIELD:%.*]] = getelementptr i8, ptr [[LAUNCH]], i64 32
; CHECK: [[SIZE:%.*]] = load i64, ptr [[FIELD]]
; CHECK-NOT: alloca
; CHECK: %fixed{{[0-9]*}} = getelementptr i8, ptr [[SCRATCH]], i64 0
; CHECK: call void @_use(ptr addrspace(3) [[TILE]], i64 [[SIZE]],
define void @range(ptr addrspace(3) %tile) !kernel_arg_addr_space !0 !kernel_arg_access_qual !1 !kernel_arg_type !2
    !kernel_arg_base_type !2 !kernel_arg_type_qual !3 !kernel_arg_name !4 {
  %fixed = alloca [120 x i8], align 64
  %size = call i64 @__weft_global_size_1()
  %each = alloca [16 x i8], i64 %size, align 16
  call void @_use(ptr addrspace(3) %tile, i64 %size, ptr %fixed, ptr %each)
  ret void
}

declare void @_use(ptr addrspace(3), i64, ptr, ptr)
declare i64 @__weft_global_size_1()

!0 = !{i32 3}
!1 = !{!"none"}
!2 = !{!"int*"}
!3 = !{!""}
!4 = !{!"tile"}
