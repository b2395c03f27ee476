#include "vulkan/batches.h"

#include <array>
#include <utility>

#include "support/bytes.h"
#include "support/threads.h"

namespace weft::vulkan {

namespace {

constexpr size_t most_commands = 64;
constexpr size_t most_uploaded_bytes = 1 << 20;
constexpr size_t most_running = 64;
/// While the GPU is busy, commands that come this soon after a submission wait for the next.
constexpr uint64_t gathering_nanoseconds = 100'000;
/// A wait spins this long before it sleeps. Against that, waking up costs little.
constexpr uint64_t spin_nanoseconds = 2'000'000;
/// An exiting process waits this long for a thread that sleeps in the driver.
constexpr uint64_t sleep_nanoseconds = 50'000'000;
constexpr size_t scratch_bytes = 64 << 10;
constexpr size_t scratch_alignment = 16;

constexpr const char* recording = "record a command";
constexpr const char* finishing = "finish the GPU's work";

constexpr VkPipelineStageFlags gpu_stages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;
constexpr VkAccessFlags gpu_reads = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_TRANSFER_READ_BIT;
constexpr VkAccessFlags gpu_writes = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;

/// Orders all that the queue was given before, in earlier batches too, before these accesses.
void add_barrier(VkCommandBuffer commands, VkPipelineStageFlags stages, VkAccessFlags accesses) {
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER, .srcAccessMask = gpu_writes, .dstAccessMask = accesses};
  api().vkCmdPipelineBarrier(commands, gpu_stages, stages, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

}  // namespace

Semaphore create_semaphore(VkDevice device, const void* details) {
  const VkSemaphoreCreateInfo request{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = details};
  const std::shared_ptr<VkSemaphore> semaphore(new VkSemaphore{}, [device](VkSemaphore* handle) {
    api().vkDestroySemaphore(device, *std::unique_ptr<VkSemaphore>(handle), nullptr);
  });
  check(api().vkCreateSemaphore(device, &request, nullptr, semaphore.get()), "create a semaphore");
  return semaphore;
}

Batches::Batch::Batch(Gpu& gpu) : device(gpu.device) {
  const VkCommandPoolCreateInfo request{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                        .flags = VK_COMMAND_POOL_CREATE_TRANSIENT_BIT,
                                        .queueFamilyIndex = gpu.physical.queue_family};
  check(api().vkCreateCommandPool(device, &request, nullptr, &pool), recording);
  const VkCommandBufferAllocateInfo one{
      .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = pool, .commandBufferCount = 1};
  const VkResult result = api().vkAllocateCommandBuffers(device, &one, &commands);
  if (result != VK_SUCCESS) api().vkDestroyCommandPool(device, pool, nullptr);
  check(result, recording);
}

Batches::Batch::~Batch() { api().vkDestroyCommandPool(device, pool, nullptr); }

Batches::Batches(Gpu& gpu) : gpu_(gpu), queue_(gpu.next_queue()) {
  const VkSemaphoreTypeCreateInfo timeline{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                           .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  semaphore_ = create_semaphore(gpu.device, &timeline);
}

Batches::Recording::Recording(Batches& batches)
    : batches_(batches), lock_(batches.mutex_), batch_(batches.open()) {}

VkCommandBuffer Batches::Recording::commands() const { return batch_.commands; }
uint64_t Batches::Recording::batch() const { return batch_.number; }
void Batches::Recording::keep(std::shared_ptr<const void> object) {
  batch_.kept.push_back(std::move(object));
}

VkCommandBuffer Batches::Recording::next_command() {
  ++batch_.command_count;
  add_barrier(batch_.commands, gpu_stages, gpu_reads | gpu_writes);
  return batch_.commands;
}

Batches::Recording::Scratch Batches::Recording::scratch(size_t size) {
  size = round_up(size, scratch_alignment);
  batch_.uploaded_bytes += size;
  std::shared_ptr<Buffers::Buffer> buffer = batch_.scratch;
  size_t offset = batch_.scratch_used;
  if (!buffer || offset + size > buffer->size()) {
    buffer = batches_.gpu_.buffers.allocate(std::max(size, scratch_bytes), Buffers::Kind::upload);
    offset = 0;
    keep(size > scratch_bytes ? buffer : std::exchange(batch_.scratch, buffer));
  }
  if (buffer == batch_.scratch) batch_.scratch_used = offset + size;
  return {buffer->bytes() + offset, {buffer->handle(), offset}, buffer->device_address() + offset};
}

Batches::Batch& Batches::open() {
  check(failure_, finishing);
  if (open_ && (open_->command_count >= most_commands || open_->uploaded_bytes >= most_uploaded_bytes))
    submit();
  if (open_) return *open_;
  if (running_.size() >= most_running) await(running_.front()->number);
  recycle();
  if (idle_.empty()) idle_.push_back(std::make_unique<Batch>(gpu_));
  check(api().vkResetCommandPool(gpu_.device, idle_.back()->pool, 0), recording);
  const VkCommandBufferBeginInfo once{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  check(api().vkBeginCommandBuffer(idle_.back()->commands, &once), recording);
  open_ = std::move(idle_.back());
  idle_.pop_back();
  open_->number = submitted_ + 1;
  return *open_;
}

void Batches::recycle() {
  if (!running_.empty() && ended_ < running_.front()->number) read_counter();
  for (; !running_.empty() && running_.front()->number <= ended_; running_.pop_front()) {
    Batch& batch = *idle_.emplace_back(std::move(running_.front()));
    batch.command_count = batch.scratch_used = batch.uploaded_bytes = 0;
    batch.awaited.reset();
    batch.signalled.reset();
    batch.kept.clear();
  }
}

void Batches::submit() {
  const Batch& batch = *running_.emplace_back(std::move(open_));
  submitted_ = batch.number;
  submitted_at_ = now();
  add_barrier(batch.commands, VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT);
  const uint32_t waits = batch.awaited ? 1 : 0;
  const uint32_t signals = batch.signalled ? 2 : 1;
  // The timeline comes last: once it says that the batch has ended, the other may be destroyed.
  const std::array<VkSemaphore, 2> signalled{batch.signalled ? *batch.signalled : *semaphore_, *semaphore_};
  const std::array numbers{batch.number, batch.number};
  const VkPipelineStageFlags held_back = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo values{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = waits,
                                             .pWaitSemaphoreValues = &batch.awaited_batch,
                                             .signalSemaphoreValueCount = signals,
                                             .pSignalSemaphoreValues = numbers.data()};
  const VkSubmitInfo submission{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                                .pNext = &values,
                                .waitSemaphoreCount = waits,
                                .pWaitSemaphores = batch.awaited.get(),
                                .pWaitDstStageMask = &held_back,
                                .commandBufferCount = 1,
                                .pCommandBuffers = &batch.commands,
                                .signalSemaphoreCount = signals,
                                .pSignalSemaphores = signalled.data()};
  failure_ = api().vkEndCommandBuffer(batch.commands);
  if (const std::scoped_lock lock(queue_.mutex); failure_ == VK_SUCCESS)
    failure_ = api().vkQueueSubmit(queue_.handle, 1, &submission, {});
  check(failure_, finishing);
}

void Batches::wait_for(const Semaphore& binary) {
  const std::scoped_lock lock(mutex_);
  if (open_) submit();
  open().awaited = binary;
  submit();
}

void Batches::signal(const Semaphore& binary) {
  const std::scoped_lock lock(mutex_);
  open().signalled = binary;
  submit();
}

uint64_t Batches::last() {
  const std::scoped_lock lock(mutex_);
  return open_ ? open_->number : submitted_;
}

void Batches::flush(uint64_t batch) {
  const std::scoped_lock lock(mutex_);
  if (open_ && open_->number <= batch) submit();
  if (batch >= submitted_) check(failure_, finishing);
}

void Batches::submit_if_due() noexcept try {
  const std::scoped_lock lock(mutex_);
  if (open_ && (ended_ == submitted_ || now() - submitted_at_ > gathering_nanoseconds)) submit();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): the next wait reports the failure.
}

void Batches::follow(Batches& other, uint64_t batch) {
  if (other.ended_ >= batch) return;
  other.flush(batch);  // A queue that waited for work not yet submitted to it would never go on.
  const std::scoped_lock lock(mutex_);
  if (open_) submit();
  open().awaited = other.semaphore_;
  open_->awaited_batch = batch;
}

uint64_t Batches::read_counter() {
  uint64_t value = 0;
  check(api().vkGetSemaphoreCounterValue(gpu_.device, *semaphore_, &value), finishing);
  // Some drivers set the counter of a lost device to the largest value.
  if (value == UINT64_MAX) check(VK_ERROR_DEVICE_LOST, finishing);
  for (uint64_t known = ended_; known < value && !ended_.compare_exchange_weak(known, value);) {
  }
  return value;
}

bool Batches::has_ended(uint64_t batch) {
  if (ended_ >= batch) return true;
  flush(batch);
  return read_counter() >= batch;
}

void Batches::await(uint64_t batch) {
  // A software device needs the core.
  for (const uint64_t start = now(); !gpu_.physical.is_software() && now() - start < spin_nanoseconds;)
    if (read_counter() >= batch) return;
  const VkSemaphoreWaitInfo goal{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = 1,
                                 .pSemaphores = semaphore_.get(),
                                 .pValues = &batch};
  do {
    check(api().vkWaitSemaphores(gpu_.device, &goal, sleep_nanoseconds), finishing);
  } while (read_counter() < batch);
}

void Batches::wait_for(uint64_t batch) {
  if (ended_ >= batch) return;
  flush(batch);
  await(batch);
}

void Batches::close() noexcept {
  const std::scoped_lock lock(mutex_);
  try {
    if (open_) submit();
    const uint64_t goal = failure_ == VK_SUCCESS ? submitted_ : submitted_ - 1;
    if (ended_ < goal) await(goal);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): a lost device runs nothing more.
  }
  open_.reset();
  running_.clear();
  idle_.clear();
}

}  // namespace weft::vulkan
