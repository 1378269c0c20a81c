//! Gives the shared library a name of its own. Without one, a program records the path that it was linked by.

fn main() {
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libsetpiece.so"),
        "macos" => println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libsetpiece.dylib"),
        _ => {}
    }
    println!("cargo::rerun-if-changed=build.rs");
}
