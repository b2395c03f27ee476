#include "opencl/extensions/external_semaphore.h"

#include "opencl/extensions/extension.h"

namespace weft {
namespace {

struct HandleType {
  cl_uint name;
  Feature feature;
};

constexpr HandleType handle_types[] = {{CL_SEMAPHORE_HANDLE_OPAQUE_FD_KHR, Feature::opaque_fd_semaphores},
                                       {CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, Feature::sync_fd_semaphores}};

const HandleType* handle_type_named(cl_properties name) {
  const auto* found = std::ranges::find(handle_types, name, &HandleType::name);
  return found != std::end(handle_types) ? found : nullptr;
}

std::vector<cl_uint> handle_types_of(const Capabilities& device) {
  std::vector<cl_uint> names;
  for (const auto& [name, feature] : handle_types)
    if (device.has(feature)) names.push_back(name);
  return names;
}

cl_int CL_API_CALL export_semaphore(cl_semaphore_khr given, cl_device_id device, cl_uint type,
                                    size_t capacity, void* value, size_t* size) {
  return guarded(
      [&] {
        const Semaphore& semaphore = checked(given);
        require(&checked(device) == &semaphore.device(), CL_INVALID_DEVICE,
                "the semaphore is for another device");
        require(export_types_of(semaphore) == std::vector{type}, CL_INVALID_VALUE,
                "the handle type was not in CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR");
        const InfoReply reply(capacity, value, size);
        // An export makes a descriptor, so a query of the size must not export.
        if (reply.reserve(sizeof(int)) != nullptr) reply.as<int>(semaphore.external()->export_descriptor());
      },
      "clGetSemaphoreHandleForTypeKHR");
}

cl_int CL_API_CALL import_again(cl_semaphore_khr given, const cl_properties* properties, int descriptor) {
  return guarded(
      [&] {
        const Semaphore& semaphore = checked(given);
        require(property_in(semaphore.properties(), CL_SEMAPHORE_HANDLE_SYNC_FD_KHR).has_value(),
                CL_INVALID_SEMAPHORE_KHR,
                "the semaphore was not created from a CL_SEMAPHORE_HANDLE_SYNC_FD_KHR");
        require(properties == nullptr || *properties == 0, CL_INVALID_VALUE,
                "reimport_props must be null or empty");
        semaphore.external()->import(descriptor);
      },
      "clReImportSemaphoreSyncFdKHR");
}

}  // namespace

bool is_external_semaphore_property(cl_properties name) {
  return name == CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR || handle_type_named(name) != nullptr;
}

std::unique_ptr<ExternalSemaphore> create_external_semaphore(Device& device,
                                                             const std::vector<cl_properties>& properties) {
  const HandleType* imported = nullptr;
  for (const HandleType& type : handle_types) {
    if (!property_in(properties, type.name)) continue;
    require(std::exchange(imported, &type) == nullptr, CL_INVALID_PROPERTY,
            "there is more than one external handle");
  }
  const std::span<const cl_properties> exported =
      words_of_property(properties, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR);
  require(exported.size() <= 2, CL_INVALID_VALUE, "a semaphore can be exported as only one type of handle");
  if (imported == nullptr && exported.size() != 2) return nullptr;
  require(imported == nullptr || exported.empty(), CL_INVALID_OPERATION,
          "an imported semaphore cannot be exported");

  const HandleType* type = imported != nullptr ? imported : handle_type_named(exported[0]);
  if (type == nullptr) fail(CL_INVALID_PROPERTY, "the handle type ", exported[0], " is unknown");
  require(device.has(type->feature), imported != nullptr ? CL_INVALID_DEVICE : CL_INVALID_PROPERTY,
          "the device does not support that type of semaphore handle");
  std::unique_ptr<ExternalSemaphore> semaphore = device.create_semaphore(type->feature, imported == nullptr);
  if (const auto descriptor = property_in(properties, type->name))
    semaphore->import(static_cast<int>(*descriptor));
  return semaphore;
}

std::vector<cl_uint> export_types_of(const Semaphore& semaphore) {
  const cl_uint type = property_in(semaphore.properties(), CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR).value_or(0);
  return type != 0 ? std::vector{type} : std::vector<cl_uint>{};
}

Extension external_semaphore_extension() {
  const auto platform_info = [](cl_platform_info name, InfoReply reply) {
    return answer_list_if<cl_uint>(name == CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ||
                                       name == CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
                                   reply, {});
  };
  const auto device_info = [](const Device& device, cl_device_info name, InfoReply reply) {
    return answer_list_if(name == CL_DEVICE_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR ||
                              name == CL_DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR,
                          reply, handle_types_of(device.capabilities()));
  };
  return {.name = "cl_khr_external_semaphore",
          .version = CL_MAKE_VERSION(1, 0, 1),
          .is_offered = [](const Capabilities& device) { return !handle_types_of(device).empty(); },
          .functions = {{"clGetSemaphoreHandleForTypeKHR", export_semaphore}},
          .platform_info = platform_info,
          .device_info = device_info};
}

Extension sync_fd_extension() {
  return {.name = "cl_khr_external_semaphore_sync_fd",
          .is_offered = if_device_has<Feature::sync_fd_semaphores>,
          .functions = {{"clReImportSemaphoreSyncFdKHR", import_again}}};
}

}  // namespace weft
