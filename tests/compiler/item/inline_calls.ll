; RUN CHECK with inline_calls

; `noalias` is dropped, a trait folds its branch, a RARE function stays a call, and events become pointers.
; CHECK-LABEL: define void @item(
; CHECK-NOT: alias
; CHECK: store i32 1, ptr addrspace(1) %p, align 4{{$}}
; CHECK-NEXT: call void @__weft_barrier(i32 1, i32 1)
; CHECK-NEXT: call i32 @_rare(i32 16)
; CHECK: store volatile ptr addrspace(1) null
; CHECK-NOT: @_helper
; CHECK: define internal i32 @_rare(
define void @item(ptr addrspace(1) %p, ptr %event) {
  %sampler = call target("spirv.Sampler") @__translate_sampler_initializer(i32 16)
  call void @_helper(ptr addrspace(1) %p, target("spirv.Sampler") %sampler)
  store volatile target("spirv.Event") zeroinitializer, ptr %event
  ret void
}

define void @_helper(ptr addrspace(1) noalias %p, target("spirv.Sampler") %sampler) {
  %fma = call i1 @__weft_has_fma()
  br i1 %fma, label %fused, label %done
fused:
  store i32 1, ptr addrspace(1) %p, align 4
  call void @__weft_barrier(i32 1, i32 1)
  %flags = call i32 @__weft_sampler_flags(target("spirv.Sampler") %sampler)
  %result = call i32 @_rare(i32 %flags)
  store i32 %result, ptr addrspace(1) %p
  br label %done
done:
  ret void
}

define i32 @_rare(i32 %x) cold noinline memory(none) {
  ret i32 %x
}

declare i1 @__weft_has_fma()
declare void @__weft_barrier(i32, i32)
declare i32 @__weft_sampler_flags(target("spirv.Sampler"))
declare target("spirv.Sampler") @__translate_sampler_initializer(i32)
