; RUN WHOLE with map_ids --local 8x3x1
; RUN TAIL with map_ids --local 6x3x1
; RUN FLAT with map_ids --local 3x4x1 --flat

; WHOLE-NOT: icmp
; WHOLE: call range(i64 0, 6) i64 @__weft_local_id_0()

; TAIL: [[INSIDE:%.*]] = icmp slt i32 {{.*}}, 6
; TAIL: br i1 [[INSIDE]], label %body, label %outside
; TAIL: %x = call i64 @__weft_local_id_0()

; FLAT: urem i32 [[ID:%.*]], 3
; FLAT: [[REST:%.*]] = udiv i32 [[ID]], 3
; FLAT: urem i32 [[REST]], 4
; FLAT-NOT: icmp
; FLAT-NOT: call {{.*}}local_id_1
; FLAT: ret void
define void @item() {
  %x = call range(i64 0, 6) i64 @__weft_local_id_0()
  %y = call i64 @__weft_local_id_1()
  call void @_use(i64 %x, i64 %y)
  ret void
}

declare void @_use(i64, i64)
declare i64 @__weft_local_id_0()
declare i64 @__weft_local_id_1()
