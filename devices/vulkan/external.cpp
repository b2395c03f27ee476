#include "vulkan/external.h"

#include <unistd.h>

#include "runtime/objects/error.h"
#include "vulkan/stream.h"

namespace weft::vulkan {

namespace {

/// Vulkan closes a descriptor that it imports. It is given a duplicate, so that the application keeps its own
/// if any step fails.
template <class Import>
void import_duplicate(int descriptor, const Import& import) {
  const int duplicate = dup(descriptor);
  require(duplicate >= 0, CL_INVALID_PROPERTY, "the file descriptor ", descriptor, " is not open");
  const VkResult result = import(duplicate);
  if (result != VK_SUCCESS) close(duplicate);
  try {
    check(result, "import a file descriptor");
  } catch (const Error& error) {
    throw Error(result == VK_ERROR_INVALID_EXTERNAL_HANDLE ? CL_INVALID_PROPERTY : error.code, error.what());
  }
}

class ImportedMemory : public ImportedBlock {
 public:
  explicit ImportedMemory(Gpu& gpu) : gpu_(gpu) {}
  ImportedMemory(const ImportedMemory&) = delete;
  ~ImportedMemory() override {
    indexed_.reset();
    api().vkDestroyBuffer(gpu_.device, buffer_, nullptr);
    api().vkFreeMemory(gpu_.device, memory_, nullptr);
  }

  void import(int descriptor, size_t size) {
    const VkExternalMemoryBufferCreateInfo external{
        .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handle_type};
    const VkBufferCreateInfo request{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                                     .pNext = &external,
                                     .size = size,
                                     .usage = buffer_usage};
    check(api().vkCreateBuffer(gpu_.device, &request, nullptr, &buffer_), "import memory");
    import_duplicate(descriptor, [&](int duplicate) { return allocate_from(duplicate); });
    check(api().vkBindBufferMemory(gpu_.device, buffer_, memory_, 0), "import memory");
    indexed_ = gpu_.buffers.add_foreign(buffer_, size);
    address_ = indexed_->device_address();
    close(descriptor);
  }

  void acquire(Stream& stream) override {
    transfer(stream, VK_QUEUE_FAMILY_EXTERNAL, gpu_.physical.queue_family);
  }
  void release(Stream& stream) override {
    transfer(stream, gpu_.physical.queue_family, VK_QUEUE_FAMILY_EXTERNAL);
  }

 private:
  static constexpr auto handle_type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;

  /// The size and the memory type must be the exporter's, which OpenCL does not pass on. These are what an
  /// exporter gets for a buffer of that size in the GPU's own memory.
  VkResult allocate_from(int descriptor) {
    VkMemoryRequirements needs{};
    api().vkGetBufferMemoryRequirements(gpu_.device, buffer_, &needs);
    const VkImportMemoryFdInfoKHR source{
        .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, .handleType = handle_type, .fd = descriptor};
    const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                          .pNext = &source,
                                          .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    const VkMemoryAllocateInfo request{
        .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
        .pNext = &flags,
        .allocationSize = needs.size,
        .memoryTypeIndex = gpu_.physical.own_memory_type(needs.memoryTypeBits)};
    return api().vkAllocateMemory(gpu_.device, &request, nullptr, &memory_);
  }

  void transfer(Stream& stream, uint32_t from_family, uint32_t to_family) const {
    const VkBufferMemoryBarrier barrier{
        .sType = VK_STRUCTURE_TYPE_BUFFER_MEMORY_BARRIER,
        .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
        .dstAccessMask = VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT,
        .srcQueueFamilyIndex = from_family,
        .dstQueueFamilyIndex = to_family,
        .buffer = buffer_,
        .size = VK_WHOLE_SIZE};
    Batches::Recording recording(VulkanStream::batches_of(stream));
    api().vkCmdPipelineBarrier(recording.next_command(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                               VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr, 1, &barrier, 0, nullptr);
  }

  Gpu& gpu_;
  VkBuffer buffer_{};
  VkDeviceMemory memory_{};
  std::unique_ptr<Buffers::Buffer> indexed_;
};

class SharedSemaphore : public ExternalSemaphore {
 public:
  SharedSemaphore(Gpu& gpu, Feature kind, bool is_exported)
      : device_(gpu.device), type_(handle_type_of(kind)) {
    const VkExportSemaphoreCreateInfo exported{.sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
                                               .handleTypes = type_};
    semaphore_ = create_semaphore(device_, is_exported ? &exported : nullptr);
  }

  void import(int descriptor) override {
    // A wait may still be using the old semaphore.
    const Semaphore fresh = create_semaphore(device_, nullptr);
    const auto take = [&](int duplicate) {
      const VkImportSemaphoreFdInfoKHR request{
          .sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
          .semaphore = *fresh,
          .flags = is_sync_file() ? VK_SEMAPHORE_IMPORT_TEMPORARY_BIT : 0U,
          .handleType = type_,
          .fd = duplicate};
      return function<PFN_vkImportSemaphoreFdKHR>("vkImportSemaphoreFdKHR")(device_, &request);
    };
    if (is_sync_file() && descriptor == already_signalled) {
      check(take(descriptor), "import a semaphore");
    } else {
      import_duplicate(descriptor, take);
      close(descriptor);
    }
    const std::scoped_lock lock(mutex_);
    semaphore_ = fresh;
    has_signal_ = true;
  }

  int export_descriptor() override {
    const std::scoped_lock lock(mutex_);
    take_signal("exported");
    const VkSemaphoreGetFdInfoKHR request{
        .sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, .semaphore = *semaphore_, .handleType = type_};
    int descriptor = already_signalled;
    check(function<PFN_vkGetSemaphoreFdKHR>("vkGetSemaphoreFdKHR")(device_, &request, &descriptor),
          "export a semaphore");
    return descriptor;
  }

  void wait(Stream& stream) override {
    const std::scoped_lock lock(mutex_);
    take_signal("waited for");
    VulkanStream::batches_of(stream).wait_for(semaphore_);
  }

  void signal(Stream& stream) override {
    const std::scoped_lock lock(mutex_);
    VulkanStream::batches_of(stream).signal(semaphore_);
    has_signal_ = true;
  }

 private:
  static constexpr int already_signalled = -1;

  bool is_sync_file() const { return type_ == VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT; }

  /// A sync file holds one signal, and no other API can add one. Without it, the driver would hang.
  void take_signal(const char* use) {
    require(std::exchange(has_signal_, false) || !is_sync_file(), CL_INVALID_OPERATION,
            "a semaphore for sync files can be ", use, " only after it has been signalled or imported");
  }

  template <class Pointer>
  Function<Pointer> function(const char* name) const {
    return {reinterpret_cast<Pointer>(api().vkGetDeviceProcAddr(device_, name))};
  }

  VkDevice device_;
  VkExternalSemaphoreHandleTypeFlagBits type_;
  std::mutex mutex_;  ///< Guards the members below. It is taken before a stream's lock.
  Semaphore semaphore_;
  bool has_signal_ = false;
};

}  // namespace

std::unique_ptr<ImportedBlock> import_memory(Gpu& gpu, int descriptor, size_t size) {
  auto memory = std::make_unique<ImportedMemory>(gpu);
  memory->import(descriptor, size);
  return memory;
}

std::unique_ptr<ExternalSemaphore> create_external_semaphore(Gpu& gpu, Feature kind, bool is_exported) {
  return std::make_unique<SharedSemaphore>(gpu, kind, is_exported);
}

}  // namespace weft::vulkan
