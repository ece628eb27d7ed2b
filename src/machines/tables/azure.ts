import { parseSeries } from './series';
import { MachineType } from '../machine-type';

// Every name begins with Standard_. In the older D and DS series a size is no count of vCPUs.
const SERIES = `
A#_v2 | 2 | 1 2 4 8
A#m_v2 | 8 | 2 4 8
B#ls | - | 1=0.5
B#s | - | 1=1 2=4
B#ms | 4 | 1=2 2 4 8 12 16 20
B#ts_v2 B#ats_v2 B#pts_v2 | - | 2=1
B#ls_v2 B#als_v2 | 2 | 2 4 8 16 32
B#s_v2 B#as_v2 | 4 | 2 4 8 16 32
B#pls_v2 | 2 | 2 4 8 16
B#ps_v2 | 4 | 2 4 8 16

D# DS# | 3.5 | 1 2 3:4 4:8
D# DS# | 7 | 11:2 12:4 13:8 14:16
D#_v2 DS#_v2 | 3.5 | 1 2 3:4 4:8 5:16
D#_v2 DS#_v2 | 7 | 11:2 12:4 13:8 14:16 15:20
DS#_v2 | 7 | 11-1:2 12-1:4 12-2:4 13-2:8 13-4:8 14-4:16 14-8:16
D#_v3 D#s_v3 D#_v4 D#s_v4 D#d_v4 D#ds_v4 | 4 | 2 4 8 16 32 48 64
D#a_v4 D#as_v4 D#_v5 D#s_v5 D#d_v5 D#ds_v5 D#as_v5 D#ads_v5 | 4 | 2 4 8 16 32 48 64 96
D#ls_v5 D#lds_v5 | 2 | 2 4 8 16 32 48 64 96
D#ps_v5 D#pds_v5 | 4 | 2 4 8 16 32 48 64=208
D#pls_v5 D#plds_v5 | 2 | 2 4 8 16 32 48 64
D#s_v6 D#ds_v6 | 4 | 2 4 8 16 32 48 64 96 128 192
D#ls_v6 D#lds_v6 | 2 | 2 4 8 16 32 48 64 96 128
D#as_v6 D#ads_v6 D#ps_v6 D#pds_v6 | 4 | 2 4 8 16 32 48 64 96
D#als_v6 D#alds_v6 D#pls_v6 D#plds_v6 | 2 | 2 4 8 16 32 48 64 96
D#as_v7 D#ads_v7 | 4 | 2 4 8 16 32 48 64 96 128 160
D#als_v7 D#alds_v7 | 2 | 2 4 8 16 32 48 64 96 128 160
DC#as_v5 DC#ads_v5 DC#as_v6 DC#ads_v6 | 4 | 2 4 8 16 32 48 64 96

E#_v3 E#s_v3 | 8 | 2 4 8 16 20 32 48 64=432
E#s_v3 | 8 | 4-2 8-2 8-4 16-4 16-8 32-8 32-16 64-16=432 64-32=432
E#i_v3 E#is_v3 | - | 64=432
E#_v4 E#s_v4 E#d_v4 E#ds_v4 | 8 | 2 4 8 16 20 32 48 64=504
E#s_v4 E#ds_v4 | 8 | 4-2 8-2 8-4 16-4 16-8 32-8 32-16 64-16=504 64-32=504
E#is_v4 E#ids_v4 | - | 80=504
E#a_v4 E#as_v4 E#_v5 E#s_v5 E#d_v5 E#ds_v5 E#as_v5 E#ads_v5 | 8 | 2 4 8 16 20 32 48 64 96=672
E#as_v4 E#s_v5 E#ds_v5 E#as_v5 E#ads_v5 | 8 | 4-2 8-2 8-4 16-4 16-8 32-8 32-16 64-16 64-32
E#as_v4 E#s_v5 E#ds_v5 E#as_v5 E#ads_v5 | - | 96-24=672 96-48=672
E#i_v5 E#is_v5 E#id_v5 E#ids_v5 | - | 104=672
E#ias_v5 E#iads_v5 E#ibs_v5 E#ibds_v5 | - | 112=672
E#bs_v5 E#bds_v5 | 8 | 2 4 8 16 32 48 64 96=672
E#ps_v5 E#pds_v5 | 8 | 2 4 8 16 20 32=208
E#s_v6 E#ds_v6 | 8 | 2 4 8 16 20 32 48 64 96 128
E#s_v6 E#ds_v6 E#as_v7 E#ads_v7 | 8 | 4-2 8-2 8-4 16-4 16-8 32-8 32-16 64-16 64-32
E#s_v6 E#ds_v6 E#as_v7 E#ads_v7 | 8 | 96-24 96-48 128-32 128-64
E#as_v6 E#ads_v6 | 8 | 2 4 8 16 20 32 48 64 96=672
E#ps_v6 E#pds_v6 | 8 | 2 4 8 16 32 48 64 96=672
E#as_v7 E#ads_v7 | 8 | 2 4 8 16 32 48 64 96 128 160
EC#as_v5 EC#ads_v5 | 8 | 2 4 8 16 20 48 64 96=672

F# F#s | 2 | 1 2 4 8 16
F#s_v2 | 2 | 2 4 8 16 32 48 64 72
F#als_v6 | 2 | 2 4 8 16 32 48 64
F#as_v6 | 4 | 2 4 8 16 32 48 64
F#ams_v6 | 8 | 2 4 8 16 32 48 64
F#als_v7 F#alds_v7 | 2 | 1 2 4 8 16 32 48 64 80
F#as_v7 F#ads_v7 | 4 | 1 2 4 8 16 32 48 64 80
F#ams_v7 F#amds_v7 | 8 | 1 2 4 8 16 32 48 64 80
F#ams_v7 F#amds_v7 | 8 | 2-1 4-1 4-2 8-2 8-4 16-4 16-8 32-8 32-16 64-16 64-32
FX#mds | 21 | 4 12 24 36 48
FX#ms_v2 FX#mds_v2 | 21 | 2 4 8 12 16 24 32 48 64 96=1832
FX#ms_v2 FX#mds_v2 | 21 | 4-2 8-2 8-4 12-6 16-4 16-8 24-6 24-12 32-8 32-16 48-12 48-24
FX#ms_v2 FX#mds_v2 | 21 | 64-16 64-32 96-24=1832 96-48=1832

L#s_v2 L#s_v3 L#as_v3 | 8 | 8 16 32 48 64 80
L#s_v4 L#as_v4 | 8 | 2 4 8 16 32 48 64 80 96

M#ms | - | 8=218.75 8-2=218.75 8-4=218.75 16=437.5 16-4=437.5 16-8=437.5 32=875 32-8=875 32-16=875
M#ts | - | 32=192
M#ls | 8 | 32 64
M#s_v2 | - | 208=2850 416=5700 416-208=5700
M#ms_v2 | - | 208=5700 416=11400 416-208=11400
M#s_v3 M#ds_v3 | 20 | 12 24

HB#rs_v2 HB#rs_v3 | - | 120=456 120-16=456 120-32=456 120-64=456 120-96=456
HB#rs_v4 | - | 176=768 176-24=768 176-48=768 176-96=768 176-144=768
HC#rs | 8 | 44 44-16 44-32
HX#rs | 8 | 176 176-24 176-48 176-96 176-144

NC#s_v3 | - | 6=112 12=224*2 24=448*4 | nvidia V100
NC#rs_v3 | - | 24=448*4 | nvidia V100
NC#as_T4_v3 | - | 4=28 8=56 16=110 64=440*4 | nvidia T4
NC#ads_A100_v4 | - | 24=220 48=440*2 96=880*4 | nvidia A100
NC#ads_H100_v5 NCC#ads_H100_v5 | 8 | 40 | nvidia H100
NC#adis_H100_v5 | 8 | 80*2 | nvidia H100
ND#rs_v2 | - | 40=672*8 | nvidia V100
ND#asr_v4 | - | 96=900*8 | nvidia A100
ND#amsr_A100_v4 | - | 96=1900*8 | nvidia A100
ND#isr_H100_v5 | - | 96=1900*8 | nvidia H100
ND#isr_H200_v5 | - | 96=1850*8 | nvidia H200
ND#is_MI300X_v5 ND#isr_MI300X_v5 | - | 96=1850*8 | amd MI300X
NV#s_v3 | - | 12=112 24=224*2 48=448*4 | nvidia M60
NV#ads_A10_v5 | - | 6=55 12=110 18=220 36=440 72=880*2 | nvidia A10
NV#adms_A10_v5 | - | 36=880 | nvidia A10
NV#ads_V710_v5 | - | 4=16 8=32 12=64 24=128 | amd V710
NV#adms_V710_v5 | - | 28=160 | amd V710
`;

export function azureTypes(): MachineType[] {
  return parseSeries('azure', SERIES.replace(/\b[A-Z]+#/g, 'Standard_$&'));
}
