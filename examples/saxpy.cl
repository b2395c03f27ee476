// weft run examples/saxpy.cl a=2 x=1,2,3 y=10,20,30
kernel void saxpy(float a, global const float* x, global float* y) {
  size_t i = get_global_id(0);
  y[i] += a * x[i];
}
