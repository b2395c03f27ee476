#include "opencl/info.h"

namespace weft {
namespace {

HandleTo<Sampler> create_sampler(Context& context, cl_ulong normalized, cl_ulong addressing, cl_ulong filter,
                                 std::vector<cl_sampler_properties> properties) {
  require_feature(context, Feature::images, "images");
  require(normalized == CL_TRUE || normalized == CL_FALSE, CL_INVALID_VALUE, "normalized_coords is ",
          normalized, ", not CL_TRUE or CL_FALSE");
  require(addressing >= CL_ADDRESS_NONE && addressing <= CL_ADDRESS_MIRRORED_REPEAT, CL_INVALID_VALUE,
          addressing, " is not an addressing mode");
  require(filter == CL_FILTER_NEAREST || filter == CL_FILTER_LINEAR, CL_INVALID_VALUE, filter,
          " is not a filter mode");
  const SamplerModes modes{normalized == CL_TRUE, static_cast<cl_addressing_mode>(addressing),
                           static_cast<cl_filter_mode>(filter)};
  return publish(make<Sampler>(context, modes, std::move(properties)));
}

void sampler_info(const Sampler& sampler, cl_sampler_info name, InfoReply reply) {
  switch (name) {
    case CL_SAMPLER_REFERENCE_COUNT: return reply.as<cl_uint>(sampler.application_references());
    case CL_SAMPLER_CONTEXT: return reply.as<cl_context>(handle(sampler.context()));
    case CL_SAMPLER_NORMALIZED_COORDS: return reply.as<cl_bool>(sampler.modes().normalized_coordinates);
    case CL_SAMPLER_ADDRESSING_MODE: return reply.as<cl_addressing_mode>(sampler.modes().addressing);
    case CL_SAMPLER_FILTER_MODE: return reply.as<cl_filter_mode>(sampler.modes().filter);
    case CL_SAMPLER_PROPERTIES: return reply.list<cl_sampler_properties>(sampler.properties());
    default: InfoReply::unknown(name);
  }
}

}  // namespace
}  // namespace weft

using namespace weft;

cl_sampler CL_API_CALL clCreateSampler(cl_context context, cl_bool normalized, cl_addressing_mode addressing,
                                       cl_filter_mode filter, cl_int* status) {
  return guarded(status,
                 [&] { return create_sampler(checked(context), normalized, addressing, filter, {}); });
}

cl_sampler CL_API_CALL clCreateSamplerWithProperties(cl_context context,
                                                     const cl_sampler_properties* properties,
                                                     cl_int* status) {
  return guarded(status, [&] {
    Context& owner = checked(context);
    std::map<cl_sampler_properties, cl_sampler_properties> modes{
        {CL_SAMPLER_NORMALIZED_COORDS, CL_TRUE},
        {CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
        {CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST}};
    auto list = read_properties(properties, CL_INVALID_VALUE, [&](auto name, auto value) {
      require(modes.contains(name), CL_INVALID_VALUE, "the property ", name, " is unknown");
      modes[name] = value;
    });
    return create_sampler(owner, modes[CL_SAMPLER_NORMALIZED_COORDS], modes[CL_SAMPLER_ADDRESSING_MODE],
                          modes[CL_SAMPLER_FILTER_MODE], std::move(list));
  });
}

cl_int CL_API_CALL clRetainSampler(cl_sampler sampler) { return retain(sampler); }

cl_int CL_API_CALL clReleaseSampler(cl_sampler sampler) { return release(sampler); }

cl_int CL_API_CALL clGetSamplerInfo(cl_sampler sampler, cl_sampler_info name, size_t capacity, void* value,
                                    size_t* size) {
  return guarded([&] { sampler_info(checked(sampler), name, {capacity, value, size}); });
}
