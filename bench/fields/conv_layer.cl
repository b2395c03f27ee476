// Neural networks: a padded 3x3 convolution that decodes a flat index by division, as generated code does.
//! buffer input float 401408 uniform -1 1
//! buffer filters float 9216 uniform -1 1
//! buffer output float 401408 zero
//! launch conv 401408 256 output input filters int:32 int:56 int:56 int:32 int:3 int:401408
//! check output 1e-3
__kernel void conv(__global float* output, __global const float* input, __global const float* filters,
                   int channels, int height, int width, int maps, int side, int total) {
  for (int index = get_global_id(0); index < total; index += get_global_size(0)) {
    const int x = index % width;
    const int y = (index / width) % height;
    const int m = (index / width / height) % maps;
    const int n = index / width / height / maps;
    float acc = 0;
    for (int c = 0; c < channels; ++c)
      for (int ky = 0; ky < side; ++ky)
        for (int kx = 0; kx < side; ++kx) {
          int iy = y + ky - side / 2, ix = x + kx - side / 2;
          if (iy >= 0 && iy < height && ix >= 0 && ix < width)
            acc += input[((n * channels + c) * height + iy) * width + ix] *
                   filters[((m * channels + c) * side + ky) * side + kx];
        }
    output[index] = fmax(acc, 0.0f);
  }
}
