; RUN CHECK with loop_over_groups

; The divisions that find the first group stay outside the loop, and so do the allocas.
; CHECK: %variable = alloca i32
; CHECK: call i64 @__weft_range_first()
; CHECK-COUNT-2: udiv i64
; CHECK: call void @_use(i64 [[ID:%[0-9]+]], ptr %variable)
; CHECK-NEXT: br label %group.next
; CHECK: group:
; CHECK: [[FIRST:%.*]] = call i64 @__weft_first_group_1()
; CHECK: [[ID]] = add nuw i64 [[FIRST]],
; CHECK-NOT: div
; CHECK: label %group, label %group.end
define void @range() {
  %variable = alloca i32
  %id = call i64 @__weft_group_id_1()
  call void @_use(i64 %id, ptr %variable)
  ret void
}

declare void @_use(i64, ptr)
declare i64 @__weft_group_id_1()
