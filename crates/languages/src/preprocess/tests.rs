use tree_sitter::{Language, Parser};

use super::{Macro, Statement, looks_like_cpp, prepare_c, prepare_csharp, tokens_in};

fn line_breaks(text: &str) -> Vec<(usize, &str)> {
    text.match_indices(['\n', '\r']).collect()
}

/// Asserts that `prepared` parses, and that it is `expected` but for white space.
#[track_caller]
fn check(language: Language, source: &str, prepared: &str, expected: &str) {
    assert_eq!((prepared.len(), line_breaks(prepared)), (source.len(), line_breaks(source)));
    assert_eq!(prepared.split_whitespace().collect::<Vec<_>>().join(" "), expected);
    let mut parser = Parser::new();
    parser.set_language(&language).expect("the grammar fits the runtime");
    let tree = parser.parse(prepared, None).expect("nothing cancels the parse");
    assert!(!tree.root_node().has_error(), "{prepared}\n{}", tree.root_node().to_sexp());
}

#[track_caller]
fn c(source: &str, expected: &str) {
    check(tree_sitter_c::LANGUAGE.into(), source, &prepare_c(source, false).0, expected);
}

#[track_caller]
fn cpp(source: &str, expected: &str) {
    check(tree_sitter_cpp::LANGUAGE.into(), source, &prepare_c(source, true).0, expected);
}

#[track_caller]
fn csharp(source: &str, expected: &str) {
    check(tree_sitter_c_sharp::LANGUAGE.into(), source, &prepare_csharp(source), expected);
}

#[test]
fn tells_cpp_headers_from_c() {
    for header in [
        "namespace a {}",
        "class API A {};",
        "class A;",
        "template <class T> T f();",
        "std::string f();",
        "struct A : B {};",
        "using A = int;",
    ] {
        assert!(looks_like_cpp(header), "{header}");
    }
    for header in [
        "/* class A { */ char *s = \"std::string\";",
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
        "struct class { int namespace; }; struct class *class; extern struct class a;",
        "[[gnu::unused]] int a; void f() { asm(\"\" ::: \"memory\"); }",
    ] {
        assert!(!looks_like_cpp(header), "{header}");
    }
}

#[test]
fn blanks_annotations_in_c() {
    c("API int f(void);", "int f(void);");
    c("static __init int f(char __user *p) {}", "static int f(char *p) {}");
    c("asmlinkage state_t * __must_check f(void) __THROW;", "state_t * f(void) ;");
    c("int __attribute__((cold)) LIMIT __read_mostly = 1;", "int LIMIT = 1;");
    c("EXPORT(int) f(int a);", "int f(int a);");
    c("int f PROTO((int a));", "int f (int a) ;");
    c("BEGIN_DECLS\nBOOL\nf(void);\nEND_DECLS\n", "BOOL f(void);");
    c("struct __packed s { LIST(a, b) c; } __aligned(8);", "struct s { LIST c; } ;");
    c("typedef void (CALL *f)(int a UNUSED);", "typedef void ( *f)(int a );");
    c("enum e { A DEPRECATED = 1, B };", "enum e { A = 1, B };");
}

#[test]
fn blanks_annotations_in_cpp() {
    cpp("class API A final : B { OBJECT\n A(); };", "class A final : B { A(); };");
    cpp("class A { void f() const REQUIRES(m); };", "class A { void f() const ; };");
    cpp("class A { Map<K, V> x GUARDED_BY(m); };", "class A { Map<K, V> x ; };");
    cpp("API A::~A() NOTHROW {}", "A::~A() {}");
    cpp("namespace a VISIBLE(default) { BEGIN\nusing b::c; }", "namespace a { using b::c; }");
}

#[test]
fn tells_the_declared_name_from_its_annotations() {
    c("typedef __u16 __bitwise __le16;", "typedef __u16 __le16;");
    c("static Id CALL2 f(void);", "static Id f(void);");
    c("void f(int a) no_throw must_use;", "void f(int a) ;");
    c("struct aligned(8) s { int a; };", "struct s { int a; };");
    c("struct s f(int a) PURE { g(); }", "struct s f(int a) { g(); }");
    c("int f(int a) UNREACHABLE\nint g(void);", "int f(int a) ; int g(void);");
    c("static PER_CPU(struct s, a) = { f };", "static PER_CPU a = { f };");
    c("_Atomic(int) *a;", "int *a;");
}

#[test]
fn mends_macros_between_declarations() {
    c("define(a) { .b = f };", "define a= { .b = f };");
    c("generate(a, b)\ngenerate(c) \n\nint d;", "generate(a) ; generate(c); int d;");
    c("/** Docs. */\nFORMAT(1, 2)\nint f(void);", "/** Docs. */ int f(void);");
    c("END\n\nTEST(a) {}", "TEST(a) {}");
    c("SYSCALL(a, int, b) { f(); }", "SYSCALL(a ) { f(); }");
    cpp("class A { signals:\n void f(); };", "class A { void f(); };");
}

#[test]
fn mends_expressions() {
    c("int a = offsetof(struct s, b.c[1]);", "int a = offsetof(struct s, b );");
    c("int a = M(10baseT, 0x1Fu, .b = f());", "int a = M(0 , 0x1Fu, f());");
    c("S a[] = { AT(1) { f } };", "S a[] = { { f } };");
    c("void f() { if likely(a) CHECKED(g(); h()); }", "void f() { if (a) { g(); h();} }");
    c("int a = (__force __u32)b + 4 KB;", "int a = ( __u32)b + 4*KB;");
    c("void f() { asm(NOP : \"=r\"(a) : \"r\"(g())); }", "void f() { ( (a) , (g())); }");
    c("void f() { switch (a) { case 1 ... 9: ; } }", "void f() { switch (a) { case 1 - 9: ; } }");
    cpp("auto a = \"%\" FORMAT;", "auto a = \"%\"+FORMAT;");
    cpp(
        "void f(A a = {}, B * = 0) { g(long(a->*b)); }",
        "void f(A a = 0 , B = 0) { g(int (a+ b)); }",
    );
    cpp("extern template class A<B>; void (A::*f)();", "; void ( *f)();");
}

/// Each `#include` and `#define`, with `|` between its parts.
fn statements(source: &str) -> Vec<String> {
    let parts = |statement| match statement {
        Statement::Include { path, .. } => path.text(source).to_owned(),
        Statement::Define(Macro { name, parameters, body, .. }) => {
            let body = tokens_in(source.as_bytes(), body).map(|it| it.span().text(source));
            let body = Vec::from_iter(body).join(" ");
            format!("{}|{}|{body}", name.text(source), parameters.text(source))
        }
    };
    prepare_c(source, false).1.into_iter().map(parts).collect()
}

#[test]
fn sets_aside_directives_wherever_they_stand() {
    let source = "#define A\nenum { B,\n#define B B\nC };\nint d[] = {\n#include \"d\"\n};";
    c(source, "enum { B, C }; int d[] = { };");
    assert_eq!(statements(source), ["A||", "B||B", "\"d\""]);
}

#[test]
fn leaves_plain_code_alone() {
    for source in [
        "/** Docs. */ TEST_F(A, B) { Lock l(&mu); x = a * b * c; f<int, char *>(y); }",
        "struct A { A(int a) : a_{a} {} operator bool() const; A &operator=(A &&) = delete; };",
        "static class a::B c; struct ::d *e;",
        "auto s = R\"x(\" API int )x\"; int n = 1'000; HANDLE OPEN(NAME name);",
    ] {
        cpp(source, source);
    }
    let source =
        "int f(a, b) int a; T *b; { again: *(T *)(b) = 1; g(sizeof(struct s)); goto again; }";
    c(source, source);
}

#[test]
fn mends_macros_in_statements() {
    c("void f() { each(a, b) { g(); } }", "void f() { each(a, b);{ g(); } }");
    c("void f() { each(a)\n  g(); }", "void f() { each(a) ;g(); }");
    c("void f() { UNLOCK\n g(); }", "void f() { g(); }");
    c("void f() { of(p, struct x, m); arg(a, T *); }", "void f() { of(p, 0 , m); arg(a, 0 ); }");
    c("void f() { g((void __user *)p); }", "void f() { g((void *)p); }");
    c("static DEFINE_LOCK(a);", "DEFINE_LOCK(a);");
}

#[test]
fn keeps_every_arm_that_is_whole() {
    c("#if A\nint a;\n#elif B\nint b;\n#else\nint c;\n#endif\n", "int a; int b; int c;");
    c("int a[] = {\n#if A\n1,\n#else\n2,\n#endif\n};", "int a[] = { 1, 2, };");
    csharp("class A {\n#if B\nint b;\n#else\nint c;\n#endif\n}", "class A { int b; int c; }");
}

#[test]
fn keeps_one_of_several_fragments() {
    c("#if A\nint a; int f(int)\n#else\nint b; int f()\n#endif\n{}", "int a; int b; int f() {}");
    c("#if A\nint f(int a)\n#else\nint f()\n#endif\n{}", "int f(int a) {}");
    let source = "#if A\nint f() {\n#else\n#define B\nint g() {\n#endif\n}";
    c(source, "int f() { }");
    assert_eq!(statements(source), ["B||"]);
    csharp("#if !A\ninternal\n#else\npublic\n#endif\nclass B {}", "public class B {}");
}

#[test]
fn drops_what_is_never_compiled() {
    let source = "#define A\n#if 0\nit's é {\n#define B\n#else\n#define C\nint a;\n#endif\n";
    c(source, "int a;");
    assert_eq!(statements(source), ["A||", "C||"]);
    c(
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\nint a;\n#ifdef __cplusplus\n}\n#endif",
        "int a;",
    );
}

#[test]
fn reads_the_parts_of_defines_and_includes() {
    assert_eq!(statements("# include /* é */ <a.h> // b\n#pragma once\n#include C"), ["<a.h>"]);
    assert_eq!(statements("#define A(b...) f(/* c\n d */ b) // e\n"), ["A|(b...)|f ( b )"]);
    assert_eq!(statements("#define \\\n A (b) \\\n#b \"/*\"\nint c;"), ["A||( b ) # b \"/*\""]);
    assert_eq!(statements("#define A(b /* ) */, c) c"), ["A|(b /* ) */, c)|c"]);
    assert_eq!(statements("#define\n#define 1\n#define A(b\n#include <c\n#include"), [""; 0]);
}

#[test]
fn finds_no_directive_in_a_csharp_string() {
    let source =
        "#region it's\nvar a = @\"\\\"\"\n#b\" + \"\"\"\n#c\n\"\"\" + $@\"{f(\"}\")}\n#d\";";
    csharp(source, "var a = @\"\\\"\" #b\" + \"\"\" #c \"\"\" + $@\"{f(\"}\")} #d\";");
}

#[test]
fn keeps_offsets_and_line_breaks_of_any_text() {
    let pieces: Vec<_> = "\n#if A\n|\n#if 0\n|\n#else\n|\n#endif\n|\n#define |\n#include |#|(|)|(|)|{|}|[|]|<|>|\
        ;|,|:|::|*|&|~|=|...|\"|'|\\|/*|*/|//|R\"|@|$|\n|\r\n| | |é|\u{feff}|1|a |API |__b |int |const |\
        static |struct |class |enum |operator |template |namespace |asm |typeof |case |if |public |\
        __attribute__"
        .split('|')
        .collect();
    let mut state = 0x9e37_79b9_7f4a_7c15_u64;
    let mut random = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    for _ in 0..5_000 {
        let text: String = (0..random(40)).map(|_| pieces[random(pieces.len())]).collect();
        looks_like_cpp(&text);
        statements(&text);
        for prepared in [prepare_c(&text, false).0, prepare_c(&text, true).0, prepare_csharp(&text)]
        {
            assert_eq!(prepared.len(), text.len(), "{text:?}");
            assert_eq!(line_breaks(&prepared), line_breaks(&text), "{text:?}");
        }
    }
}
