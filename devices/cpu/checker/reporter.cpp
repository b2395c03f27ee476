#include "cpu/checker/reporter.h"

#include "runtime/programs/executable.h"
#include "support/text.h"

namespace weft {
namespace {

const char* verb_of(const CheckSite& site) {
  return !site.writes ? "reads" : site.reads ? "updates" : "writes";
}

template <class Number>
std::string triple(const std::array<Number, 3>& numbers) {
  return concat("(", numbers[0], ", ", numbers[1], ", ", numbers[2], ")");
}

}  // namespace

Party Reporter::party(uint64_t group, uint32_t item, uint32_t site) const {
  const NDRange& range = checks_.launch().range;
  Party party{.file = this->site(site).file, .line = this->site(site).line};
  for (size_t d = 0; d < 3; ++d) {
    const uint64_t groups = (range.global[d] - 1) / range.local[d] + 1;
    const uint64_t start = group % groups * range.local[d];
    const uint64_t side = std::min<uint64_t>(range.local[d], range.global[d] - start);
    party.global_id[d] = range.offset[d] + start + item % side;
    group /= groups;
    item /= side;
  }
  return party;
}

Fault Reporter::fault(FaultKind kind, Caller caller, std::string object, const std::string& predicate) const {
  const Party own = party(group_, caller.item, caller.site);
  const std::string& kernel = checks_.launch().kernel->name;
  return {kind,
          checks_.launch().executable->digest(),
          kernel,
          std::move(object),
          {own},
          concat(own.line == 0 ? "" : concat(own.file, ":", own.line, ": "), "in the kernel '", kernel,
                 "', work-item ", triple(own.global_id), " ", predicate)};
}

void Reporter::out_of_bounds(Caller caller, uint32_t object, int64_t offset, uint64_t size, uint64_t bytes) {
  has_stopped_item_ = true;
  findings_.add({FaultKind::out_of_bounds, caller.site, 0, object}, group_, [&] {
    const std::string name =
        object == unknown_object && size == 0 ? "a null pointer" : name_of_object(checks_.tables(), object);
    return fault(FaultKind::out_of_bounds, caller, name,
                 concat(verb_of(site(caller.site)), " ", bytes, bytes == 1 ? " byte" : " bytes",
                        " at offset ", offset, " of ", name, ", which has ", size));
  });
}

void Reporter::outside_image(Caller caller, uint32_t object, std::array<int32_t, 3> position,
                             std::array<uint32_t, 3> size) {
  findings_.add({FaultKind::outside_image, caller.site, 0, object}, group_, [&] {
    const std::string name = name_of_object(checks_.tables(), object);
    return fault(FaultKind::outside_image, caller, name,
                 concat(verb_of(site(caller.site)), " the pixel ", triple(position), " of ", name,
                        ", whose size is ", triple(size)));
  });
}

void Reporter::divergent_barrier(Caller caller) {
  if (std::exchange(has_stopped_item_, true)) return;
  findings_.add({FaultKind::divergent_barrier, caller.site}, group_, [&] {
    return fault(FaultKind::divergent_barrier, caller, "",
                 "waits at a barrier that others of its work-group do not reach");
  });
}

void Reporter::forbidden_access(FaultKind kind, Caller caller, uint32_t object) {
  findings_.add({kind, caller.site, 0, object}, group_, [&] {
    const std::string name = name_of_object(checks_.tables(), object);
    return fault(kind, caller, name,
                 concat(verb_of(site(caller.site)), " ", name,
                        kind == FaultKind::read_only
                            ? ", which was created with CL_MEM_READ_ONLY or CL_MEM_IMMUTABLE_EXT"
                            : ", which has been freed"));
  });
}

void Reporter::uninitialized(Caller caller, uint8_t origin, uint32_t object) {
  const CheckAction action = site(caller.site).action;
  if (has_stopped_item_) return;
  has_stopped_item_ = action == CheckAction::uninitialized_address;
  findings_.add({FaultKind::uninitialized, caller.site, origin, object}, group_, [&] {
    const std::string target =
        object == unknown_object ? "global memory" : name_of_object(checks_.tables(), object);
    const std::string use = action == CheckAction::uninitialized_branch ? "branches on an uninitialised value"
                            : action == CheckAction::uninitialized_address
                                ? "uses an uninitialised value in an address"
                                : "writes an uninitialised value to " + target;
    const std::string source = checks_.describe_origin(origin);
    return fault(FaultKind::uninitialized, caller, source, concat(use, ". It comes from ", source));
  });
}

std::string Reporter::cause_of(const Race& race, Caller caller, Space space) const {
  const StampFormat& format = checks_.releases().format();
  if (race.kind == FaultKind::equal_values) return "That is harmless here, since the value does not change";
  if (race.kind == FaultKind::lock_step)
    return "That relies on lock-step, which Weft provides, but not every device does";
  const bool are_atomic = site(caller.site).sharing == Sharing::atomic &&
                          site(format.site(race.earlier)).sharing == Sharing::atomic;
  const char* cause = are_atomic                                ? "the scope of one is only its work-group"
                      : format.group(race.earlier) != group_    ? "they are in different work-groups"
                      : !order_.has_barrier_since(race.earlier) ? "no barrier is between them"
                      : space == Space::local ? "the barrier between them lacks CLK_LOCAL_MEM_FENCE"
                                              : "the barrier between them lacks CLK_GLOBAL_MEM_FENCE";
  return concat("That is a data race: ", cause);
}

void Reporter::race(Caller caller, const Race& race, uint32_t object, Space space) {
  if (has_stopped_item_) return;
  const StampFormat& format = checks_.releases().format();
  const uint32_t other_site = format.site(race.earlier);
  findings_.add({race.kind, caller.site, other_site, object}, group_, [&] {
    const std::string name = object == unknown_object && space == Space::local
                                 ? "local memory"
                                 : name_of_object(checks_.tables(), object);
    const Party other = party(format.group(race.earlier), format.item(race.earlier), other_site);
    Fault found = fault(race.kind, caller, name,
                        concat(verb_of(site(caller.site)), " ", name, " where work-item ",
                               triple(other.global_id), " ", verb_of(site(other_site)), " it",
                               other.line == 0 ? "" : concat(", at ", other.file, ":", other.line), ". ",
                               cause_of(race, caller, space)));
    found.parties.push_back(other);
    return found;
  });
}

}  // namespace weft
