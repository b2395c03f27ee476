// Blurs an RGBA picture with a 3x3 filter. The image converts between bytes and floats, and the sampler
// repeats the pixels at its edges.
//
//     cc image_filter.c -lOpenCL -o image_filter
#include "common.h"

enum { width = 1280, height = 720, channels = 4 };

static const char* const source =
    "constant sampler_t edges = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE |\n"
    "                           CLK_FILTER_NEAREST;\n"
    "kernel void blur(read_only image2d_t picture, write_only image2d_t blurred) {\n"
    "  int2 at = (int2)(get_global_id(0), get_global_id(1));\n"
    "  float4 sum = 0;\n"
    "  for (int y = -1; y <= 1; ++y)\n"
    "    for (int x = -1; x <= 1; ++x)\n"
    "      sum += (2 - x * x) * (2 - y * y) * read_imagef(picture, edges, at + (int2)(x, y));\n"
    "  write_imagef(blurred, at, sum / 16);\n"
    "}\n";

static cl_uchar picture[height][width][channels], blurred[height][width][channels];

static cl_mem create_image(const Session* session, cl_mem_flags flags, void* pixels) {
  const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
  const cl_image_desc shape = {
      .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = width, .image_height = height};
  cl_int status;
  cl_mem image = clCreateImage(session->context, flags, &format, &shape, pixels, &status);
  check(status, "clCreateImage");
  return image;
}

static int clamp_index(int position, int size) {
  return position < 0 ? 0 : position < size ? position : size - 1;
}

/// Returns true if the device's value differs from the exact one by less than 1.
static int is_right(int row, int column, int channel) {
  int sum = 0;
  for (int y = -1; y <= 1; ++y)
    for (int x = -1; x <= 1; ++x)
      sum += (2 - x * x) * (2 - y * y) *
             picture[clamp_index(row + y, height)][clamp_index(column + x, width)][channel];
  return abs(16 * blurred[row][column][channel] - sum) < 16;
}

int main(void) {
  for (int row = 0; row < height; ++row)
    for (int column = 0; column < width; ++column)
      for (int channel = 0; channel < channels; ++channel)
        picture[row][column][channel] = (cl_uchar)((row ^ column) * (37 + 2 * channel));

  const Session session = open_session();
  cl_kernel kernel = build_kernel(&session, source, "", "blur");
  const cl_mem images[] = {create_image(&session, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, picture),
                           create_image(&session, CL_MEM_WRITE_ONLY, NULL)};
  for (cl_uint i = 0; i < 2; ++i)
    check(clSetKernelArg(kernel, i, sizeof(cl_mem), &images[i]), "clSetKernelArg");

  const size_t origin[] = {0, 0, 0};
  const size_t region[] = {width, height, 1};
  const double seconds = time_kernel(&session, kernel, 2, region, NULL);
  printf("Time:     %.3f ms, %.0f million pixels/s\n", seconds * 1e3, width * height / seconds * 1e-6);
  check(clEnqueueReadImage(session.queue, images[1], CL_TRUE, origin, region, 0, 0, blurred, 0, NULL, NULL),
        "clEnqueueReadImage");

  for (cl_uint i = 0; i < 2; ++i) clReleaseMemObject(images[i]);
  clReleaseKernel(kernel);
  close_session(&session);

  size_t wrong = 0;
  for (int row = 0; row < height; ++row)
    for (int column = 0; column < width; ++column)
      for (int channel = 0; channel < channels; ++channel) wrong += !is_right(row, column, channel);
  return report(wrong, sizeof blurred);
}
