#!/bin/sh
# Makes the images here, with ImageMagick and the tools of libwebp, libtiff, libheif and libavif.
set -eu
cd "$(dirname "$0")"
convert -size 64x96 xc: -sparse-color bilinear '0,0 red 63,0 lime 0,95 blue 63,95 white' -depth 8 -strip upright.png
convert upright.png -rotate 270 side.png

printf 'MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0\6\0\0\0\0\0\0' >turn.exif  # orientation 6
cwebp -quiet -q 90 side.png -o side.webp
webpmux -set exif turn.exif side.webp -o turned.webp
convert upright.png -negate later.png
img2webp -lossy -q 90 upright.png later.png -o animated.webp

convert side.png -orient RightTop -compress zip -define tiff:endian=lsb turned.tiff
convert upright.png -alpha set -channel A -evaluate set 40% +channel -depth 16 -compress zip -define tiff:endian=msb deep-alpha.tiff
convert upright.png -compress none plain.tiff
tiffcp -L -c jpeg:90 -t -w 32 -l 32 plain.tiff tiled-jpeg.tiff

# As in a phone's, the turn stands both in the container and in the EXIF. heif-enc would leave out the first.
convert side.png -depth 8 rgb:side.rgb
cc -x c - -lheif -o side.encode <<'END'
#include <libheif/heif.h>
#include <stdio.h>
int main(int count, char** words) {
  struct heif_context* file = heif_context_alloc();
  struct heif_encoding_options* options = heif_encoding_options_alloc();
  struct heif_encoder* encoder;
  struct heif_image* image;
  struct heif_image_handle* handle;
  char exif[26];
  int stride;
  heif_context_get_encoder_for_format(file, count > 2 ? heif_compression_AV1 : heif_compression_HEVC, &encoder);
  heif_encoder_set_lossy_quality(encoder, 80);
  heif_image_create(96, 64, heif_colorspace_RGB, heif_chroma_interleaved_RGB, &image);
  heif_image_add_plane(image, heif_channel_interleaved, 96, 64, 8);
  uint8_t* pixels = heif_image_get_plane(image, heif_channel_interleaved, &stride);
  for (int y = 0; y < 64; ++y) fread(pixels + y * stride, 3, 96, stdin);
  options->image_orientation = heif_orientation_rotate_90_cw;
  heif_context_encode_image(file, image, encoder, options, &handle);
  heif_context_add_exif_metadata(file, handle, exif, fread(exif, 1, sizeof exif, stdin));
  return heif_context_write_to_file(file, words[1]).code;
}
END
cat side.rgb turn.exif | ./side.encode turned.heic
cat side.rgb turn.exif | ./side.encode turned.avif av1
convert upright.png -resize 200% side.large.png
avifenc --grid 2x2 side.large.png grid.avif
rm side.* later.png plain.tiff turn.exif
