// What the compiler tells the runtime about a checked kernel, and what the runtime finds.
//
// A value's *shadow* has a byte for each of its bytes: zero if that is initialised, and otherwise the number
// of its *origin*, which is the variable or the read that it came from.
#pragma once

#include "protocol/wire.h"

namespace weft {

/// Why checked code calls the CheckHook. Each comment lists the operands, and then any result.
enum class CheckAction : uint8_t {
  read,    ///< Address, object. The shadow.
  write,   ///< Address, object, shadow, value.
  update,  ///< Before an atomic read-modify-write. Address, object, the operand's shadow. The old shadow.
  /// Destination, its object with the source's in the high half, size, source. The site before it is its
  /// read.
  copy,
  fill,    ///< Destination, object, size, byte.
  locate,  ///< A pointer that was read from memory. The address of its Extent.

  after_atomic,  ///< Address.
  fence,
  barrier,
  sub_group_barrier,
  use_group_scratch,  ///< Its address.

  out_of_bounds,  ///< Offset, object, the object's size, the access's size. The work-item then ends.
  outside_image,  ///< The image's descriptor, x, y, z.
  divergent_barrier,
  uninitialized_branch,   ///< The origin.
  uninitialized_address,  ///< The origin. The work-item then ends.
};

enum class Sharing : uint8_t { plain, is_volatile, atomic };

/// One call of the hook. Calls with equal fields share a site.
struct CheckSite {
  CheckAction action = CheckAction::read;
  std::string file = {};
  uint32_t line = 0;  ///< Zero if it is unknown.
  uint8_t bytes = 0;  ///< Of a read, a write or an update: at most eight.
  bool writes = false;
  bool reads = false;
  Sharing sharing = Sharing::plain;
  // The rest are for atomic operations, fences and barriers.
  bool acquires = false;
  bool releases = false;
  bool reaches_other_groups = true;
  bool orders_local = true;
  bool orders_global = true;

  auto operator<=>(const CheckSite&) const = default;
  WEFT_FIELDS(action, file, line, bytes, writes, reads, sharing, acquires, releases, reaches_other_groups,
              orders_local, orders_global)
};

/// A variable or an argument that pointers are derived from.
struct CheckedObject {
  enum class Kind : uint8_t {
    shared,      ///< Local or global memory.
    is_private,  ///< Its shadow is CheckTables::private_bytes after it.
    exempt,      ///< Constant, or accessed only by built-in functions.
  };

  Kind kind = Kind::shared;
  std::string name = {};  ///< Such as "the local variable 'tile'".

  WEFT_FIELDS(kind, name)
};

/// The object of a pointer whose derivation is unknown. The kernel's arguments follow it, in order.
inline constexpr uint32_t unknown_object = 0;
inline constexpr uint32_t first_argument_object = 1;

/// The compiler numbers origins from 1 to this, and the runtime those above it.
inline constexpr uint32_t last_variable_origin = 127;

struct CheckTables {
  std::vector<CheckSite> sites;
  std::vector<CheckedObject> objects;
  std::vector<std::string> origins;  ///< Describes each variable that is an origin, starting with number 1.
  uint64_t private_bytes = 0;
  std::vector<uint32_t> written_arguments;
  bool writes_other_pointers = false;  ///< It may write global memory through a pointer that is no argument.

  WEFT_FIELDS(sites, objects, origins, private_bytes, written_arguments, writes_other_pointers)
};

/// Those from `equal_values` on do not fail the launch.
enum class FaultKind : uint8_t {
  out_of_bounds,
  use_after_free,
  read_only,
  outside_image,
  divergent_barrier,
  uninitialized,
  race,
  equal_values,
  lock_step,
};

/// A work-item at a line of source.
struct Party {
  std::array<uint64_t, 3> global_id{};
  std::string file = {};
  uint32_t line = 0;

  WEFT_FIELDS(global_id, file, line)
};

/// The first occurrence of something that a check found, and how often that was found.
struct Fault {
  FaultKind kind = FaultKind::race;
  std::string program = {};  ///< A digest of its portable IR.
  std::string kernel = {};
  std::string object = {};
  std::vector<Party> parties = {};  ///< A race has two, with the later access first.
  std::string message = {};
  uint64_t count = 1;

  bool fails_launch() const { return kind < FaultKind::equal_values; }
  /// Equal for faults of one kind, in the same program, lines and object.
  std::string identity() const;

  WEFT_FIELDS(kind, program, kernel, object, parties, message, count)
};

}  // namespace weft
