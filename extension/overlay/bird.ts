/** A bird on its perch, in a box of 24 by 24, to be filled even-odd. */
export const BIRD_PATH =
  "M15 2a4 4 0 0 1 3.8 2.7L22.5 6 19 7.5V10a7 7 0 0 1-4.5 6.5V20H21a.9.9 0 0 1 0 1.8H5A.9.9 0 0 1 5 20h5v-3H1.5L11 6a4 4 0 0 1 4-4Zm.7 2.6a1 1 0 1 0 0 2 1 1 0 0 0 0-2ZM11.4 17v3h1.7v-3.1Z";
