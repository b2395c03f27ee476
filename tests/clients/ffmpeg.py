"""Runs each of FFmpeg's OpenCL filters on generated video, and compares it with the CPU filter if there is one."""

from functools import partial

import numpy as np
from platforms import verdict

VIDEO, OTHER = "testsrc2=size=320x240:rate=10:duration=1", "smptebars=size=320x240:rate=10:duration=1"
KERNELS = """
kernel void invert(write_only image2d_t to, uint frame, read_only image2d_t from) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imagef(to, at, 1 - read_imagef(from, at));
}
kernel void ramp(write_only image2d_t to, uint frame) {
  write_imagef(to, (int2)(get_global_id(0), get_global_id(1)), (float4)(get_global_id(0) % 256 / 255.0f));
}"""
SHARPEN = "0 -1 0 -1 5 -1 0 -1 0"
HDR = "format=p010,setparams=color_primaries=bt2020:color_trc=smpte2084:colorspace=bt2020nc"


def one_input(options, plain=None, form="gray"):
    return (
        f"{VIDEO},format={form},hwupload,{options},hwdownload,format={form}",
        plain and f"{VIDEO},format={form},{plain}",
    )


def two_inputs(options, plain):
    first, second = f"{VIDEO},format=yuv420p", f"{OTHER},format=yuv420p"
    return (
        f"{first},hwupload[a];{second},hwupload[b];[a][b]{options},hwdownload,format=yuv420p",
        f"{first}[a];{second}[b];[a][b]{plain},format=yuv420p",
    )


def remap():
    maps = [f"{VIDEO},format=gray16,geq=lum={place}" for place in ("W-1-X", "Y")]
    return (
        f"{VIDEO},format=gray,hwupload[a];{maps[0]},hwupload[x];{maps[1]},hwupload[y];"
        "[a][x][y]remap_opencl=interp=near,hwdownload,format=gray",
        f"{VIDEO},format=gray,hflip",
    )


FILTERS = {
    "avgblur": one_input("avgblur_opencl=3", "avgblur=3"),
    "boxblur": one_input("boxblur_opencl=2:1", "boxblur=2:1"),
    "colorkey": one_input("colorkey_opencl=red:0.3", form="rgba"),
    "convolution": one_input(f"convolution_opencl={SHARPEN}", f"convolution={SHARPEN}"),
    "deshake": one_input("deshake_opencl", form="yuv420p"),
    "dilation": one_input("dilation_opencl", "dilation"),
    "erosion": one_input("erosion_opencl", "erosion"),
    "nlmeans": one_input("nlmeans_opencl=3:3:3:5:5", "nlmeans=3:3:3:5:5", form="yuv420p"),
    "openclsrc": (
        "openclsrc=source=kernels.cl:kernel=ramp:size=320x240:format=gray,hwdownload,format=gray",
        f"{VIDEO},format=gray,geq=lum='mod(X,256)'",
    ),
    "overlay": two_inputs("overlay_opencl=64:32", "overlay=64:32"),
    "pad": one_input("pad_opencl=400:300:40:30", "pad=400:300:40:30", form="rgba"),
    "prewitt": one_input("prewitt_opencl", "prewitt"),
    "program": one_input("program_opencl=source=kernels.cl:kernel=invert", "geq=lum='255-p(X,Y)'"),
    "remap": remap(),
    "roberts": one_input("roberts_opencl"),
    "sobel": one_input("sobel_opencl", "sobel"),
    "tonemap": (f"{VIDEO},{HDR},hwupload,tonemap_opencl=t=bt709:format=nv12,hwdownload,format=nv12", None),
    "transpose": one_input("transpose_opencl=clock", "transpose=clock"),
    "unsharp": one_input("unsharp_opencl", "unsharp", form="yuv420p"),
    "xfade": two_inputs("xfade_opencl=duration=0.5:offset=0.2", "xfade=duration=0.5:offset=0.2"),
}


def render(graph, session):
    device = ["-init_hw_device", "opencl=device:0.0", "-filter_hw_device", "device"]
    output = ["-frames:v", "8", "-f", "rawvideo", "-y", "frames"]
    if session.run("ffmpeg", "-v", "warning", *device, "-filter_complex", graph, *output)[0]:
        return np.fromfile(session.folder / "frames", np.uint8).astype(int)
    return np.zeros(1)


def check(name, session):
    (session.folder / "kernels.cl").write_text(KERNELS)
    graph, plain = FILTERS[name]
    frames = render(graph, session)
    passed = frames.std() > 5
    if passed and plain:
        # The OpenCL and CPU filters differ at the picture's edges and in rounding.
        expected = render(plain, session)
        passed = frames.size == expected.size and np.abs(frames - expected).mean() < 1
        print("mean difference:", frames.size == expected.size and np.abs(frames - expected).mean(), file=session.log)
    return verdict(name, passed)


def parts():
    return {name: partial(check, name) for name in FILTERS}
