"""Builds the native cores. Without a working compiler the package installs without them."""

import os
import sys
from importlib import import_module
from pathlib import Path

from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

NATIVE_CURVES = ["bn254n", "alt_bn128", "bls12_381", "bw13_310", "bn446", "bls12_446", "bls24_315"]
NATIVE_CURVES += ["ss512", "ss2_271", "ss3_97", "mnt6", "bn256_dclxvi", "bn257_dclxvi"]
NATIVE_PAPERS = ["aranha_bn254n", "aranha_alt_bn128", "aranha_bn446"]
NATIVE_PAPERS += ["naehrig_bn257_dclxvi", "naehrig_bn256_dclxvi", "ghosh_bn254n"]

sys.path.insert(0, str(Path(__file__).parent))


class GenerateAndBuild(build_ext):
    """Traces each curve's formulas into C just before it is compiled."""

    def finalize_options(self) -> None:
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()
        self.force = True  # the sources that matter are Python files, which setuptools ignores

    def build_extensions(self) -> None:
        probe = Path(self.build_temp, "probe.c")
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\nunsigned __int128 x;\n")
        try:
            self.compiler.compile([str(probe)], output_dir=self.build_temp)
        except (BaseError, CCompilerError) as error:
            self.warn(f"no native core is built, so the python backend will run: {error}")
            self.extensions = []
        else:
            super().build_extensions()

    def build_extension(self, ext: Extension) -> None:
        from pairing.backends import build
        from pairing.families.catalogue import by_name, setting_of

        name = ext.name.rpartition(".")[2]
        if name in NATIVE_PAPERS:
            paper, _, curve = name.partition("_")
            program = import_module(f"pairing.papers.{paper}").program(setting_of(by_name(curve)))
        else:
            program = setting_of(by_name(name)).program
        sources = build.write_sources(program, ext.name, Path(self.build_temp, name))
        ext.sources = [str(path) for path in sources]
        ext.include_dirs = [str(build.KERNELS)]
        ext.extra_compile_args = list(build.FLAGS)
        try:
            super().build_extension(ext)
        finally:
            ext.sources = []  # generated code stays out of the sdist


setup(
    ext_modules=[
        Extension(f"pairing.backends.built.{name}", [], optional=True, py_limited_api=True)
        for name in NATIVE_CURVES + NATIVE_PAPERS
    ],
    cmdclass={"build_ext": GenerateAndBuild},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
