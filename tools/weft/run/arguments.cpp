#include "run/arguments.h"

#include <algorithm>
#include <cmath>
#include <random>

#include "failure.h"
#include "files.h"
#include "support/files.h"
#include "support/text.h"
#include "text.h"

namespace weft::tool {
namespace {

struct ElementType {
  ScalarType scalar;
  size_t components = 1;
  bool is_known = true;  ///< False for a struct or similar type, which is treated as bytes.

  size_t stride() const { return components == 3 ? 4 : components; }
};

ElementType element_of(const KernelArgument& parameter) {
  if (parameter.kind == ArgumentKind::image) return {{'f', 4}, 4};
  std::string name = parameter.base_type_name.substr(0, parameter.base_type_name.find('*'));
  if (constexpr std::string_view atomic = "_Atomic("; name.starts_with(atomic))
    name = name.substr(atomic.size(), name.find(')') - atomic.size());
  if (name.starts_with("unsigned ")) name.replace(0, name.find(' ') + 1, "u");
  const size_t digits = std::min(name.find_first_of("0123456789"), name.size());
  const std::optional<ScalarType> scalar = ScalarType::named(name.substr(0, digits));
  const std::string count = name.substr(digits);
  if (!scalar || count.size() > 2 || count.find_first_not_of("0123456789") != count.npos)
    return {.is_known = false};
  return {*scalar, count.empty() ? 1 : std::stoul(count)};
}

Array from_list(const std::string& text, const ElementType& element) {
  const std::vector<std::string> words = split(text, ',');
  if (std::cmp_not_equal(words.size(), std::ranges::count(text, ',') + 1))
    throw std::invalid_argument("a number is missing from '" + printable(text) + "'");
  Array array = Array::zeros(element.scalar, {words.size()});
  for (size_t i = 0; i < words.size(); ++i) array.set(i, parse_number(words[i]));
  return array;
}

/// Floating-point numbers are uniform in [0, 1), and integers over their type. They depend only on `seed`.
void fill_randomly(Array& array, const std::string& seed) {
  std::seed_seq seeds(seed.begin(), seed.end());
  std::mt19937_64 bits(seeds);
  if (array.type.kind != 'f') return void(std::ranges::generate(array.bytes, std::ref(bits)));
  const int digits = array.type.bytes == 2 ? 11 : array.type.bytes == 4 ? 24 : 53;
  for (size_t i = 0; i < array.count(); ++i) array.set(i, std::ldexp(bits() >> (64 - digits), -digits));
}

/// Generates the array for `zeros:SIZE`, `range:SIZE` or `random:SIZE`.
Array generated(const std::string& text, const ElementType& element, const std::string& name) {
  std::vector<size_t> shape = parse_sizes(text.substr(text.find(':') + 1), name);
  std::ranges::reverse(shape);
  if (element.components > 1) shape.push_back(element.components);
  Array array = Array::zeros(element.scalar, shape);
  for (size_t i = 0; text.starts_with("range") && i < array.count(); ++i) array.set(i, uint64_t{i});
  if (text.starts_with("random")) fill_randomly(array, name);
  return array;
}

/// Reads raw bytes in the device's layout, and removes the padding of three-element vectors.
Array from_raw_file(const std::string& bytes, const ElementType& element) {
  const size_t size = element.scalar.bytes * element.stride();
  if (bytes.size() % size != 0)
    throw std::invalid_argument(
        concat("the file's size, ", bytes.size(), " bytes, is not a multiple of the element size, ", size));
  const Array array{element.scalar, {bytes.size() / element.scalar.bytes}, {bytes.begin(), bytes.end()}};
  return array.with_last_dimension(element.stride(), element.components);
}

Array from_file(const std::string& file, const ElementType& element) try {
  const std::string bytes = read_text(from_utf8(file));
  if (has_extension(file, ".png"))
    return read_png(bytes, element.scalar,
                    element.components > 1 ? std::optional(element.components) : std::nullopt);
  if (!has_extension(file, ".npy")) return from_raw_file(bytes, element);
  const Array array = read_npy(bytes);
  return element.is_known ? array.converted_to(element.scalar)
                          : from_raw_file(std::string(text_of(array.bytes)), element);
} catch (const std::invalid_argument& error) {
  throw std::invalid_argument(file + ": " + error.what());
}

bool is_list(const std::string& text) try {
  parse_number(text.substr(0, text.find(',')));
  return true;
} catch (const std::invalid_argument&) {
  return false;
}

void read_numbers(RunArgument& argument, const std::string& text) {
  const ElementType element = element_of(argument.parameter);
  Array array;
  if (text.starts_with("zeros:") || text.starts_with("range:") || text.starts_with("random:"))
    array = generated(text, element, argument.parameter.name);
  else if (is_list(text) ||
           (argument.parameter.kind == ArgumentKind::value && element.is_known && !exists(from_utf8(text))))
    array = from_list(text, element);
  else
    array = from_file(text, element);
  if (array.count() == 0) throw std::invalid_argument("the value has no elements");
  if (array.count() % element.components != 0)
    throw std::invalid_argument(concat("the count of numbers, ", array.count(),
                                       ", is not a multiple of the vector size, ", element.components));
  if (element.components > 1 && (array.shape.size() == 1 || array.shape.back() != element.components))
    array.shape = {array.count() / element.components, element.components};

  const bool has_channels = element.components > 1 || has_extension(text, ".png");
  if (element.is_known)
    argument.extent.assign(array.shape.rbegin() + (has_channels ? 1 : 0), array.shape.rend());
  argument.components = element.components;
  argument.data = element.components == 3 ? array.with_last_dimension(3, 4) : std::move(array);
}

std::vector<cl_sampler_properties> sampler_from(const std::string& text) {
  constexpr std::tuple<std::string_view, cl_sampler_properties, cl_sampler_properties> modes[] = {
      {"nearest", CL_SAMPLER_FILTER_MODE, CL_FILTER_NEAREST},
      {"linear", CL_SAMPLER_FILTER_MODE, CL_FILTER_LINEAR},
      {"clamp", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP},
      {"edge", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_CLAMP_TO_EDGE},
      {"repeat", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_REPEAT},
      {"mirror", CL_SAMPLER_ADDRESSING_MODE, CL_ADDRESS_MIRRORED_REPEAT},
  };
  std::vector<cl_sampler_properties> properties{CL_SAMPLER_NORMALIZED_COORDS, CL_FALSE};
  for (const std::string& word : split(text, ',')) {
    const auto* mode = std::ranges::find(modes, word, [](const auto& known) { return std::get<0>(known); });
    if (mode != std::end(modes))
      properties.insert(properties.end(), {std::get<1>(*mode), std::get<2>(*mode)});
    else if (word == "normalized")
      properties[1] = CL_TRUE;
    else
      throw std::invalid_argument(
          "unknown sampler mode '" + printable(word) +
          "'; the modes are nearest, linear, clamp, edge, repeat, mirror and normalized");
  }
  properties.push_back(0);
  return properties;
}

RunArgument read_argument(const KernelArgument& parameter, const std::string& text) try {
  RunArgument argument{parameter};
  if (parameter.kind == ArgumentKind::pipe || parameter.kind == ArgumentKind::queue)
    throw std::invalid_argument("`weft run` does not support pipe or queue arguments");
  if (parameter.kind == ArgumentKind::sampler) {
    argument.sampler = sampler_from(text);
  } else if (parameter.kind == ArgumentKind::local_pointer) {
    std::vector<size_t> shape = parse_sizes(text, parameter.name);
    shape.push_back(element_of(parameter).stride());
    argument.local_bytes = byte_count(element_of(parameter).scalar, shape);
  } else {
    read_numbers(argument, text);
  }
  if (parameter.kind == ArgumentKind::value && argument.data.bytes.size() != parameter.size)
    throw std::invalid_argument(concat("the type ", parameter.type_name, " has ", parameter.size,
                                       " bytes, but the value has ", argument.data.bytes.size()));
  if (parameter.kind == ArgumentKind::image &&
      (parameter.base_type_name != "image2d_t" || argument.extent.size() != 2))
    throw std::invalid_argument(
        "`weft run` supports only image2d_t images, whose value must have a width and a height");
  return argument;
} catch (const std::invalid_argument& error) {
  throw Failure(Exit::bad_input, parameter.name + ": " + error.what());
} catch (const std::bad_alloc&) {
  throw Failure(Exit::bad_input, parameter.name + ": there is not enough memory for this argument");
} catch (const std::length_error&) {
  throw Failure(Exit::bad_input, parameter.name + ": the array is too large");
}

std::string describe_parameters(const KernelSignature& kernel) {
  std::vector<std::string> parameters;
  parameters.reserve(kernel.arguments.size());
  for (const KernelArgument& parameter : kernel.arguments)
    parameters.push_back(parameter.type_name + " " + parameter.name);
  return "the kernel is " + kernel.name + "(" + join(parameters, ", ") + ")";
}

}  // namespace

bool RunArgument::is_memory() const { return parameter.kind != ArgumentKind::value && !data.bytes.empty(); }

bool RunArgument::may_be_written() const {
  return parameter.kind == ArgumentKind::image
             ? parameter.access != Access::read_only
             : parameter.kind == ArgumentKind::global_pointer && !parameter.is_const;
}

bool has_extension(const std::string& file, std::string_view extension) {
  return std::ranges::equal(to_utf8(from_utf8(file).extension()), extension, {},
                            [](unsigned char character) { return std::tolower(character); });
}

std::vector<RunArgument> read_arguments(const KernelSignature& kernel,
                                        const std::vector<std::string>& words) {
  const auto refuse = [&](const std::string& reason) {
    throw Failure(Exit::bad_input, reason + "; " + describe_parameters(kernel));
  };
  std::vector<std::optional<std::string>> values(kernel.arguments.size());
  std::vector<std::string> unnamed;
  for (const std::string& word : words) {
    const std::string name = word.substr(0, word.find('='));
    const size_t index =
        std::ranges::find(kernel.arguments, name, &KernelArgument::name) - kernel.arguments.begin();
    if (name == word || name.find_first_of("./\\") != name.npos)
      unnamed.push_back(word);
    else if (index == values.size())
      refuse(printable(name) + ": there is no such argument");
    else if (std::exchange(values[index], word.substr(name.size() + 1)))
      refuse(name + ": the argument is given twice");
  }
  auto next = unnamed.begin();
  for (auto& value : values)
    if (!value && next != unnamed.end()) value = *next++;
  if (next != unnamed.end()) refuse(printable(*next) + ": there are too many arguments");

  std::vector<RunArgument> arguments;
  for (const KernelArgument& parameter : kernel.arguments) {
    const std::optional<std::string>& value = values[arguments.size()];
    if (!value) refuse(parameter.name + ": the argument needs a value");
    arguments.push_back(read_argument(parameter, *value));
  }
  return arguments;
}

}  // namespace weft::tool
