#pragma once

#include "harness/every_device.h"

namespace weft::test {

class Images : public EveryDevice {
 protected:
  template <class T>
  Memory image_of(cl_image_format format, const cl_image_desc& shape, std::vector<T> channels) const {
    return Memory(create(clCreateImage, context(), CL_MEM_COPY_HOST_PTR, &format, &shape, channels.data()));
  }
};

}  // namespace weft::test
