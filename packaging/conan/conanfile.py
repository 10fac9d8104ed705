"""The Conan 2 recipe. It packages the source tree that it lies in."""

from pathlib import Path

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.files import copy

IO = ["libjpeg-turbo/[>=2.1]", "libpng/[>=1.6]", "libexif/[>=0.6.23]", "utf8proc/[>=2.6]", "stb/[>=cci.20220909]"]
CODECS = {"WEBP": "libwebp/[>=1.2]", "TIFF": "libtiff/[>=4.5]", "HEIF": "libheif/[>=1.12]"}


class Lineament(ConanFile):
    name = "lineament"
    version = "0.1.0"
    description = "Face recognition with subspace and statistical methods"
    license = "MIT"
    package_type = "header-library"
    settings = "os", "compiler"
    options = {"io": [True, False], "codecs": [True, False]}
    default_options = {"io": False, "codecs": False, "libtiff/*:jpeg": "libjpeg-turbo", "libheif/*:with_dav1d": True}
    no_copy_source = True

    def export_sources(self) -> None:
        for pattern in ("include/*", "LICENSE"):
            copy(self, pattern, Path(self.recipe_folder).parents[1], self.export_sources_folder, excludes="build/*")

    def io_references(self) -> list[str]:
        if self.options.codecs:
            return IO + list(CODECS.values())
        return IO if self.options.io else []

    def requirements(self) -> None:
        for reference in ["eigen/[>=3.4.0]", *self.io_references()]:
            self.requires(reference)

    def validate(self) -> None:
        check_min_cppstd(self, 20)

    def package_id(self) -> None:
        self.info.clear()

    def package(self) -> None:
        copy(self, "include/*", self.source_folder, self.package_folder)
        copy(self, "LICENSE", self.source_folder, Path(self.package_folder) / "licenses")

    def package_info(self) -> None:
        self.cpp_info.set_property("cmake_target_name", "lineament::all")
        core = self.cpp_info.components["lineament"]
        core.requires = ["eigen::eigen"]
        core.system_libs = {"Linux": ["pthread"], "Windows": ["advapi32"]}.get(str(self.settings.os), [])
        if references := self.io_references():
            io = self.cpp_info.components["io"]
            io.requires = ["lineament", *("{0}::{0}".format(each.split("/")[0]) for each in references)]
            io.defines = [f"LINEAMENT_WITH_{codec}" for codec in CODECS if self.options.codecs]
        for component in self.cpp_info.components.values():
            component.libdirs = component.bindirs = []
