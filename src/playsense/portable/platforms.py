"""The platforms that the build can make a library for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Platform:
    name: str
    library: str
    """The name of its file."""
    triple: str
    """LLVM's name for it."""
    zig_target: str
    features: str = ""

    @property
    def system(self) -> str:
        return self.name.partition("-")[0]


WEB = Platform(
    "web",
    "playsense-core.wasm",
    "wasm32-unknown-wasi",
    "wasm32-wasi",
    "+bulk-memory,+nontrapping-fptoint,+sign-ext",  # every browser has had these since 2021
)
NATIVE = {
    it.name: it
    for it in (
        Platform("windows-x64", "playsense.dll", "x86_64-w64-windows-gnu", "x86_64-windows-gnu"),
        Platform("macos-arm64", "libplaysense.dylib", "arm64-apple-macosx11", "aarch64-macos.11.0"),
        Platform("macos-x64", "libplaysense.dylib", "x86_64-apple-macosx11", "x86_64-macos.11.0"),
        Platform("linux-x64", "libplaysense.so", "x86_64-linux-gnu", "x86_64-linux-gnu.2.17"),
        Platform("linux-arm64", "libplaysense.so", "aarch64-linux-gnu", "aarch64-linux-gnu.2.17"),
        # Android 10 is the first whose loader knows thread-local variables.
        Platform(
            "android-arm64",
            "libplaysense.so",
            "aarch64-unknown-linux-android29",
            "aarch64-linux-musl",
        ),
        Platform("ios-arm64", "libplaysense.a", "arm64-apple-ios13", "aarch64-ios.13.0"),
    )
}
