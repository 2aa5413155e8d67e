#pragma once
// As a system header, this keeps the steps of the expansion out of the user's error messages.
#pragma GCC system_header

// Makes a plain struct a record: HARROW_RECORD(Particle, x, y, id), after the struct, in its
// namespace or the global one. Every field must be named, up to 256 of them.
//
// It declares a description of the struct, found by argument-dependent look-up. The description's
// Reference is a struct with the same field names, each a real reference into a view. A wrong
// name selects a stand-in for it, so that the name is reported once and no other error follows.
#define HARROW_RECORD(Type, ...)                                                                  \
  template <class HarrowType>                                                                     \
  struct HarrowRecordOf##Type : ::harrow::layout::detail::Misspelt<HarrowType> {};                \
  template <class HarrowType>                                                                     \
    requires requires { HARROW_EACH(HARROW_HAS_NAME, Type, __VA_ARGS__) }                         \
  struct HarrowRecordOf##Type<HarrowType> {                                                       \
    enum class Number : ::std::size_t { __VA_ARGS__ };                                            \
    using Members = ::harrow::layout::detail::Members<HarrowType HARROW_EACH(HARROW_MEMBER, Type, \
                                                                             __VA_ARGS__)>;       \
    static constexpr const char* kNames = #__VA_ARGS__;                                           \
                                                                                                  \
    template <class To, class From>                                                               \
    HARROW_INLINE static void assign(To& harrow_to, const From& harrow_from) {                    \
      HARROW_EACH(HARROW_ASSIGN, Type, __VA_ARGS__)                                               \
    }                                                                                             \
                                                                                                  \
    template <class HarrowCursor, ::std::size_t kHarrowFirst>                                     \
    struct Reference                                                                              \
        : ::harrow::layout::detail::WholeRecord<Reference<HarrowCursor, kHarrowFirst>,            \
                                                HarrowType> {                                     \
      HARROW_EACH(HARROW_DECLARE, Type, __VA_ARGS__)                                              \
      HARROW_INLINE explicit Reference(const HarrowCursor& harrow_cursor)                         \
          : Reference::WholeRecord() HARROW_EACH(HARROW_BIND, Type, __VA_ARGS__) {}               \
      Reference(const Reference&) = default;                                                      \
      HARROW_INLINE const Reference& operator=(const Reference& harrow_from) const {              \
        return *this = static_cast<HarrowType>(harrow_from);                                      \
      }                                                                                           \
      HARROW_INLINE const Reference& operator=(const HarrowType& harrow_from) const {             \
        HarrowRecordOf##Type::assign(*this, harrow_from);                                         \
        return *this;                                                                             \
      }                                                                                           \
    };                                                                                            \
  };                                                                                              \
  HARROW_EACH(HARROW_CHECK_NAME, Type, __VA_ARGS__)                                               \
  [[maybe_unused]] inline HarrowRecordOf##Type<Type>* harrow_describe(                            \
      ::harrow::layout::detail::Tag<Type>, Type* harrow_record) {                                 \
    /* An error on this line means that HARROW_RECORD does not name every field. */               \
    [[maybe_unused]] auto& [HARROW_BINDINGS(__VA_ARGS__)] = *harrow_record;                       \
    return nullptr;                                                                               \
  }                                                                                               \
  static_assert(::std::is_standard_layout_v<Type> && ::std::is_trivially_copyable_v<Type>,        \
                #Type " must be a plain struct")

#define HARROW_HAS_NAME(Type, field) &HarrowType::field;
#define HARROW_CHECK_NAME(Type, field) static_assert(sizeof(Type::field) != 0);
#define HARROW_MEMBER(Type, field)                                                    \
  , ::harrow::layout::detail::Member<decltype(HarrowType::field), &HarrowType::field, \
                                     offsetof(HarrowType, field)>
#define HARROW_ASSIGN(Type, field) \
  ::harrow::layout::detail::assign<decltype(HarrowType::field)>(harrow_to.field, harrow_from.field);
#define HARROW_FIRST_LEAF(field) \
  kHarrowFirst + Members::kFirstLeaf.items[static_cast<::std::size_t>(Number::field)]
#define HARROW_DECLARE(Type, field)                                                \
  ::harrow::layout::detail::ReferenceTo<decltype(HarrowType::field), HarrowCursor, \
                                        HARROW_FIRST_LEAF(field)>                  \
      field;
#define HARROW_BIND(Type, field)                                                                  \
  , field(::harrow::layout::detail::refer<decltype(HarrowType::field), HARROW_FIRST_LEAF(field)>( \
        harrow_cursor))
#define HARROW_BINDINGS(first, ...) harrow_##first##_ HARROW_EACH(HARROW_BINDING, , __VA_ARGS__)
#define HARROW_BINDING(Type, field) , harrow_##field##_

// Applies a macro to each field. A macro cannot call itself, so each step leaves the next one
// unexpanded and the rescans pick it up.
#define HARROW_EACH(apply, Type, ...) \
  __VA_OPT__(HARROW_RESCAN_256(HARROW_EACH_STEP(apply, Type, __VA_ARGS__)))
#define HARROW_EACH_STEP(apply, Type, field, ...) \
  apply(Type, field) __VA_OPT__(HARROW_EACH_NEXT HARROW_PARENTHESES(apply, Type, __VA_ARGS__))
#define HARROW_EACH_NEXT() HARROW_EACH_STEP
#define HARROW_PARENTHESES ()
#define HARROW_RESCAN_256(...) HARROW_RESCAN_85(HARROW_RESCAN_85(HARROW_RESCAN_85(__VA_ARGS__)))
#define HARROW_RESCAN_85(...) \
  HARROW_RESCAN_21(HARROW_RESCAN_21(HARROW_RESCAN_21(HARROW_RESCAN_21(__VA_ARGS__))))
#define HARROW_RESCAN_21(...) \
  HARROW_RESCAN_5(HARROW_RESCAN_5(HARROW_RESCAN_5(HARROW_RESCAN_5(__VA_ARGS__))))
#define HARROW_RESCAN_5(...) HARROW_RESCAN(HARROW_RESCAN(HARROW_RESCAN(HARROW_RESCAN(__VA_ARGS__))))
#define HARROW_RESCAN(...) __VA_ARGS__
